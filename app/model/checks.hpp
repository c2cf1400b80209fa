#pragma once

// The checks of both engines. Also compiled for the device.

#include "model/recording.hpp"

namespace gridlens {

// What an access is like, apart from its address. It is one word, so that a GPU's compiler can fold it away.
struct AccessForm {
  static constexpr uint32_t kReads = 1U << 16, kWrites = 1U << 17, kAtomic = 1U << 18;
  static constexpr uint32_t kQuiet =
      1U << 19;  // In shared memory, and barriers part it from all that it could race with.

  uint32_t word = 0;

  GRIDLENS_RULE static AccessForm of(uint32_t bytes, uint32_t wholeBytes, uint32_t partOffset, uint32_t flags) {
    return {bytes | wholeBytes << 4 | partOffset << 10 | flags};
  }
  GRIDLENS_RULE uint32_t bytes() const { return word & 15; }
  GRIDLENS_RULE uint32_t wholeBytes() const { return word >> 4 & 63; }
  GRIDLENS_RULE uint32_t partOffset() const { return word >> 10 & 63; }
  GRIDLENS_RULE bool reads() const { return (word & kReads) != 0; }
  GRIDLENS_RULE bool writes() const { return (word & kWrites) != 0; }
  GRIDLENS_RULE bool isAtomic() const { return (word & kAtomic) != 0; }
  GRIDLENS_RULE bool isQuiet() const { return (word & kQuiet) != 0; }

  GRIDLENS_RULE bool isAligned(uint64_t offset) const { return ((offset - partOffset()) & (wholeBytes() - 1)) == 0; }
  // Offsets from 0 up to this one, itself left out, are within bounds.
  GRIDLENS_RULE uint32_t limitIn(const ArrayState& array) const { return array.bytes & ~(bytes() - 1); }
  GRIDLENS_RULE bool fits(const ArrayState& array, uint64_t offset) const {
    return (int{offset < limitIn(array)} & int{isAligned(offset)}) != 0;  // No branch.
  }
};

struct Access {
  uint64_t address = 0;
  uint64_t value = 0;  // What a store stores.
  AccessForm form;
  int site = 0;
  int array = -1;  // If the plan knows that it can reach only this one.
  Moment at;
  uint32_t inBlock = 0;
};

// The memory of the running block and thread.
struct NearMemory {
  uint8_t* shared = nullptr;
  uint64_t* sharedShadow = nullptr;
  uint8_t* local = nullptr;
};

struct Outcome {
  uint8_t* place = nullptr;  // Where to perform the access; null if it is refused.
  uint32_t threadFlags = 0;
};

GRIDLENS_RULE constexpr shadow::Format sharedFormat() { return shadow::formatFor(10, true); }

GRIDLENS_COLD int64_t elementAt(const ArrayState& array, int64_t offset) {
  const int64_t size = array.elementBytes;
  if (offset >> 32 == 0) return static_cast<uint32_t>(offset) / array.elementBytes;  // Far quicker on a GPU.
  return (offset < 0 ? offset - size + 1 : offset) / size;
}

GRIDLENS_HOT shadow::Visit visitOf(const RunState& run, const Access& access, bool isShared) {
  const AccessForm form = access.form;
  const shadow::Use use = form.isAtomic() ? shadow::Atomic : (form.writes() ? shadow::Write : shadow::Read);
  const Moment at{isShared ? access.inBlock : access.at.thread, access.at.time, access.at.epoch};
  // An atomic sum of what was never set is still not set.
  return {at, access.inBlock, run.threadsPerBlock, use, form.writes() && !form.reads(), access.value};
}

// Gives the word as it was, and leaves it in `now` as it is.
GRIDLENS_HOT uint64_t visitShadow(uint64_t* word, const shadow::Visit& visit, shadow::Format format, bool isShared,
                                  uint64_t& now) {
  for (uint64_t seen = racing::load(word);;) {
    now = isShared ? shadow::afterInShared(seen, visit, format) : shadow::after(seen, visit, format);
    const uint64_t found = now == seen ? seen : racing::swapIf(word, seen, now);
    if (found == seen) return seen;
    seen = found;
  }
}

// Records what the checks below find in one access.
struct Recorder {
  const RunState& run;
  int id;
  const Access& access;

  GRIDLENS_HOT void uninitialised(uint32_t offset) const {
    const int64_t element = elementAt(run.arrays[id], offset);
    recordMark(run, id, Mark::ReadUninitialised, element);
    recordFault(run, FaultKind::UninitializedRead, access.site, access.at.thread, id, element, offset);
  }

  GRIDLENS_HOT void race(uint32_t offset, shadow::Verdict verdict) const {
    const ArrayState& array = run.arrays[id];
    const int64_t last = elementAt(array, offset + (1U << array.granuleBits) - 1);
    GRIDLENS_ROLLED
    for (int64_t element = elementAt(array, offset); element <= last; ++element)
      recordMark(run, id, verdict == shadow::Verdict::Race ? Mark::Raced : Mark::RacedAlike, element);
    recordFault(run, FaultKind::Race, -1, access.at.thread - access.inBlock, id);
  }
};

GRIDLENS_HOT bool startsInitialised(const ArrayState& array, uint32_t offset) {
  if (array.initialisedBits == nullptr) return false;
  const uint32_t wanted = (1U << (1U << array.granuleBits)) - 1;  // A granule is aligned, so its bits share a byte.
  return (array.initialisedBits[offset / 8] >> offset % 8 & wanted) == wanted;
}

// Races and reads of what was never written, in global or shared memory. `words` is null where nothing can race.
template <class Report>
GRIDLENS_HOT void checkOrder(const RunState& run, const ArrayState& array, const Access& access, uint32_t offset,
                             uint64_t* words, Report& report) {
  const bool isShared = array.home == Home::Shared;
  const shadow::Format format = isShared ? sharedFormat() : run.globalFormat;
  const uint32_t step = 1U << array.granuleBits;
  shadow::Visit visit = visitOf(run, access, isShared);
  if (!isShared && uint64_t{visit.at.time} >> (64 - format.timeAt) != 0) racing::flag(&run.counters->clockFull);
  GRIDLENS_ROLLED
  for (uint32_t part = 0; part < access.form.bytes(); part += step) {
    uint64_t before = 0;
    if (words != nullptr) {
      uint64_t* word = words + ((offset + part) >> array.granuleBits);
      uint64_t now = 0;
      visit.value = access.value >> (8 * part) << (64 - 8 * step) >> (64 - 8 * step);
      before = isShared && access.form.isQuiet() ? racing::load(word) : visitShadow(word, visit, format, isShared, now);
      const shadow::Verdict verdict = shadow::verdictOf(now);
      if (verdict != shadow::Verdict::Clean && now != before) report.race(offset + part, verdict);
    }
    if (array.checksInitialised && access.form.reads() && (before & shadow::kWritten) == 0 &&
        !startsInitialised(array, offset + part))
      report.uninitialised(offset + part);
  }
}

GRIDLENS_HOT void countAccess(const ArrayState& array, ArrayCounters& counters, const Access& access, uint32_t offset) {
  const bool counts = access.form.reads() && array.reads != nullptr;
  if (!access.form.writes() && array.lowest != nullptr) racing::flag(&counters.read);
  if (!access.form.writes() && !counts) return;
  const uint32_t last = (offset + access.form.bytes() - 1) / array.elementBytes;
  GRIDLENS_ROLLED
  for (uint32_t element = offset / array.elementBytes; element <= last; ++element) {
    // The parts of one vector count once for an element.
    const bool continues = access.form.partOffset() != 0 && element * array.elementBytes < offset;
    if (counts && !continues) racing::add(array.reads + element, 1U);
    if (!access.form.writes()) continue;
    racing::raise(array.lowest + element, ~access.at.thread);
    racing::raise(array.highest + element, access.at.thread);
    if (!continues) racing::add(array.writes + element, 1U);
  }
}

// False for a read of bytes that were never written.
GRIDLENS_HOT bool checkLocal(AccessForm form, uint8_t* written) {
  bool whole = true;
  GRIDLENS_ROLLED
  for (uint32_t i = 0; i < form.bytes(); ++i) {
    whole = whole && written[i] != 0;
    if (form.writes()) written[i] = 1;
  }
  return whole || !form.reads();
}

GRIDLENS_HOT void watchAccess(const RunState& run, int id, const Access& access, int64_t offset) {
  GRIDLENS_ROLLED
  for (uint32_t index = 0; index < run.watchCount; ++index) {
    const Watch& watch = run.watches[index];
    const int64_t size = run.arrays[id].elementBytes;
    if (watch.array != id || offset >= (watch.element + 1) * size ||
        offset + access.form.bytes() <= watch.element * size)
      continue;
    recordEvent(run, kFirstWatchKind + index, access.site, id, access.at.thread, watch.element, offset);
    if (run.watchedBlock != ~0U && run.watchedBlock != access.at.thread / run.threadsPerBlock) continue;
    if (racing::load(&run.counters->watched) >= kMaxWatchedAccesses) continue;
    const uint32_t at = racing::add(&run.counters->watched, 1U);
    const uint32_t spare = 64 - 8 * access.form.bytes();
    if (at < kMaxWatchedAccesses)
      run.watched[at] = {
          static_cast<int>(index),       access.site, access.at.thread, offset, access.at.time, access.at.epoch,
          access.value << spare >> spare};
  }
}

GRIDLENS_HOT Outcome refuseAccess(const RunState& run, int id, const Access& access, FaultKind kind) {
  const auto offset = static_cast<int64_t>(access.address - (id < 0 ? 0 : run.arrays[id].address));
  const int64_t element = id < 0 ? 0 : elementAt(run.arrays[id], offset);
  recordFault(run, kind, access.site, access.at.thread, id, element, offset);
  const int64_t last =
      kind == FaultKind::OutOfBounds ? elementAt(run.arrays[id], offset + access.form.bytes() - 1) : -1;
  GRIDLENS_ROLLED
  for (int64_t each = kind == FaultKind::OutOfBounds ? element : 0; each <= last; ++each)
    recordMark(run, id, access.form.writes() ? Mark::WrittenOutside : Mark::ReadOutside, each);
  return {nullptr, access.form.writes() ? uint32_t{kThreadWroteOutside} : uint32_t{kThreadReadOutside}};
}

// All the checks of one access. The engines leave it out only where ArrayState::needsAll allows.
GRIDLENS_HOT Outcome checkAccess(const RunState& run, const Access& access, const NearMemory& memory) {
  const int id = run.arrayOfWindow[windowOf(access.address)];
  if (id < 0 || (access.array >= 0 && access.array != id))
    return refuseAccess(run, -1, access, FaultKind::InvalidPointer);
  const ArrayState& array = run.arrays[id];
  const AccessForm form = access.form;
  const uint64_t farOffset = access.address - array.address;
  if (run.watchCount != 0) watchAccess(run, id, access, static_cast<int64_t>(farOffset));
  if (!form.isAligned(farOffset)) return refuseAccess(run, id, access, FaultKind::Misaligned);
  if (!form.fits(array, farOffset)) return refuseAccess(run, id, access, FaultKind::OutOfBounds);

  const auto offset = static_cast<uint32_t>(farOffset);
  Recorder recorder{run, id, access};
  if (array.home == Home::Local) {
    uint8_t* place = memory.local + array.dataAt + offset;
    if (array.checksInitialised && !checkLocal(form, place + run.localBytes)) recorder.uninitialised(offset);
    return {place, 0};
  }
  const bool isShared = array.home == Home::Shared;
  if (!isShared && form.writes() && array.writes == nullptr)
    return refuseAccess(run, id, access, FaultKind::InvalidPointer);
  uint64_t* words = isShared ? memory.sharedShadow + array.shadowAt : array.shadow;
  if (words != nullptr || array.checksInitialised) checkOrder(run, array, access, offset, words, recorder);
  if (isShared) return {memory.shared + array.dataAt + offset, 0};
  countAccess(array, run.counters->arrays[id], access, offset);
  return {array.data + offset, form.writes() ? uint32_t{kThreadWrote} : 0};
}

GRIDLENS_HOT void recordPrint(const RunState& run, Moment at, uint64_t format, uint64_t arguments,
                              const uint8_t* local) {
  if (racing::load(&run.counters->prints) > kMaxPrints) return;
  const uint32_t index = racing::add(&run.counters->prints, 1U);
  if (index >= kMaxPrints) return;
  PrintRecord& record = run.prints[index];
  record.at = at;
  record.format = format;
  const int id = run.arrayOfWindow[windowOf(arguments)];
  if (id < 0 || run.arrays[id].home != Home::Local) return;
  const ArrayState& array = run.arrays[id];
  const uint64_t offset = arguments - array.address;
  GRIDLENS_ROLLED
  for (uint32_t i = 0; i < kPrintBytes && offset < array.bytes && offset + i < array.bytes; ++i)
    record.arguments[i] = local[array.dataAt + offset + i];
}

// A thread draws its loop budget in portions of this much, and each round of a loop burns Site::bytes.
constexpr int32_t kFuel = 1 << 14;
constexpr int32_t kNoMoreFuel = -1;

// For a thread that has run dry for the `refills`th time. The first to pass its budget goes on a little, round by
// round, which shows the outermost loop that does not end.
GRIDLENS_HOT int32_t refuel(const RunState& run, int site, uint32_t thread, uint64_t refills, bool outOfTime) {
  constexpr uint32_t kGraceRounds = 4096;
  Counters& counters = *run.counters;
  if (racing::load(&counters.stop) != 0) return kNoMoreFuel;
  if (refills <= run.refills && !outOfTime) return kFuel;
  const uint32_t first = racing::swapIf(&counters.overdrawn, 0U, thread + 1);
  if (first != 0 && first != thread + 1 && !outOfTime && refills <= run.refills + run.refills / 8) return kFuel;
  recordFault(run, FaultKind::EndlessLoop, site, thread);
  if (racing::add(&counters.stopped, 1U) < kGraceRounds) return 0;
  racing::flag(&counters.stop);
  return kNoMoreFuel;
}

}  // namespace gridlens
