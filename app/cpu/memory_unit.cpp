#include "cpu/memory_unit.hpp"

#include <cstring>

#include "cpu/vector_loops.hpp"

namespace gridlens::cpu {
namespace {

// Calls `visit` with a zero of the unsigned type of that size.
template <class Visit>
auto withSize(uint32_t bytes, Visit visit) {
  if (bytes == 4) return visit(uint32_t{});
  if (bytes == 8) return visit(uint64_t{});
  return bytes == 2 ? visit(uint16_t{}) : visit(uint8_t{});
}

uint64_t loadFrom(uint8_t* place, uint32_t bytes) {
  return withSize(bytes, [=]<class T>(T) { return uint64_t{racing::load(reinterpret_cast<T*>(place))}; });
}

void storeTo(uint8_t* place, uint32_t bytes, uint64_t value) {
  withSize(bytes, [=]<class T>(T) { racing::store(reinterpret_cast<T*>(place), static_cast<T>(value)); });
}

template <class T>
T updated(const Op& op, const Arithmetic& arithmetic, T old, T operand, T replacement) {
  switch (op.atomic) {
    case AtomicAction::Increment: return old >= operand ? 0 : old + 1;
    case AtomicAction::Decrement: return old == 0 || old > operand ? operand : old - 1;
    case AtomicAction::Exchange: return operand;
    case AtomicAction::CompareAndSwap: return old == operand ? replacement : old;
    case AtomicAction::Compute: break;
  }
  using Held = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
  std::array<Held, 8> left, right;
  left.fill(old);
  right.fill(operand);
  arithmetic.run({left.data(), {left.data(), right.data()}, nullptr, 8}, arithmetic.variant);
  return static_cast<T>(left[0]);
}

void setResult(void* results, Slot slot, uint32_t thread, uint64_t value) {
  if (slot.wide)
    static_cast<uint64_t*>(results)[thread] = value;
  else
    static_cast<uint32_t*>(results)[thread] = static_cast<uint32_t>(value);
}

uint32_t sizeOf(const ActiveThreads& active) {
  if (active.dense) return active.end - active.begin;
  uint32_t count = 0;
  for (uint32_t warp = active.begin / 32; warp * 32 < active.end; ++warp)
    count += std::popcount(active.set.warps[warp]);
  return count;
}

}  // namespace

uint64_t updateAt(uint8_t* place, uint32_t bytes, const Op& op, bool isShared, uint64_t operand, uint64_t replacement) {
  return withSize(bytes, [&]<class T>(T) {
    auto* at = reinterpret_cast<T*>(place);
    for (T old = racing::load(at);;) {
      const T next = updated<T>(op, isShared ? op.inShared : op.arithmetic, old, operand, replacement);
      if (isShared) *at = next;
      const T found = isShared ? old : racing::swapIf(at, old, next);
      if (found == old) return uint64_t{old};
      old = found;
    }
  });
}

MemoryUnit::MemoryUnit(const LaunchContext& context, BlockState& block)
    : plan_(context.plan),
      run_(context.run),
      block_(block),
      offsets_(run_.threadsPerBlock + 8),
      firstStores_(plan_.arrays.size()) {}

void MemoryUnit::execute(const Op& op, const ActiveThreads& active) {
  const SitePlan& site = plan_.sites[op.site];
  Registers& registers = block_.registers;
  for (uint32_t i = 0; i < op.sourceCount; ++i) registers.read(op.sources[i]);
  if (site.array >= 0 && !run_.arrays[site.array].needsAll && executeTogether(op, site, active)) return;
  void* results = op.result ? registers.beginResult(op, active) : nullptr;
  // A result may be its own address, which must not count as uniform once some threads have their results.
  if (op.result && (op.isTemporary || active.alone)) registers.endResult(op, active);
  active.forEach([&](uint32_t thread) { executeOne(op, site, thread, results); });
  if (op.result) registers.endResult(op, active);
}

bool MemoryUnit::isComplete(int array) {
  const ArrayState& state = run_.arrays[array];
  uint8_t& complete = block_.sharedComplete[array];
  const uint32_t words = state.bytes >> state.granuleBits;
  if (complete == 0 && words <= 8 * run_.threadsPerBlock)
    complete = allWritten(block_.sharedShadow.data() + state.shadowAt, words) ? 1 : 0;
  return complete != 0;
}

// The common cases, for all threads at once. False if nothing was done.
bool MemoryUnit::executeTogether(const Op& op, const SitePlan& site, const ActiveThreads& active) {
  const ArrayState& array = run_.arrays[site.array];
  Registers& registers = block_.registers;
  const bool isShared = array.home == Home::Shared;
  if (op.action == Action::Atomic || array.home == Home::Local ||
      (isShared && site.form.bytes() != 1U << array.granuleBits))
    return false;
  if (op.action == Action::Store && !isShared && array.lowest == nullptr) return false;
  const auto* addresses = static_cast<const uint64_t*>(registers.read(op.sources[0]));
  if (!offsetsWithin(addresses, op.offset - array.address, array, site.form, active, offsets_.data())) return false;

  if (isShared && !(site.form.isQuiet() && isComplete(site.array))) executeShared(op, site, active);
  if (op.action == Action::Load) {
    gather(registers.beginResult(op, active), isShared ? block_.shared.data() + array.dataAt : array.data,
           offsets_.data(), site.form.bytes(), active);
    registers.endResult(op, active);
  } else if (!isShared) {
    if (!scatterOnce(array, offsets_.data(), registers.read(op.sources[1]), block_.firstThread, active))
      racing::flag(&run_.counters->arrays[site.array].storedTwice);
    firstStores_[site.array] += sizeOf(active);
    setFlags(run_.threads + block_.firstThread, kThreadWrote, active);
  }
  return true;
}

// Checks the order of accesses to shared memory that are within bounds, and performs them if they are stores.
void MemoryUnit::executeShared(const Op& op, const SitePlan& site, const ActiveThreads& active) {
  const ArrayState& array = run_.arrays[site.array];
  uint64_t* const words = block_.sharedShadow.data() + array.shadowAt;
  const uint32_t* const offsets = offsets_.data();
  const uint32_t granuleBits = array.granuleBits;
  const auto check = [&](uint32_t thread, uint64_t value, shadow::Visit visit) {
    uint64_t& word = words[offsets[thread] >> granuleBits];
    visit.at.thread = visit.inBlock = thread;
    if (!block_.times.empty()) visit.at.time = block_.times[thread];
    visit.value = value;
    const uint64_t next = shadow::afterInShared(word, visit, sharedFormat());
    if (shadow::isSound(next))
      word = next;
    else
      placeFor(op, site, thread, value);
  };

  const shadow::Visit visit = visitOf(run_, {.form = site.form, .at = block_.momentOf(active.first)}, true);
  if (op.action == Action::Store) {
    withSize(site.form.bytes(), [&]<class T>(T) {
      using Held = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
      const auto* values = static_cast<const Held*>(block_.registers.read(op.sources[1]));
      T* const data = reinterpret_cast<T*>(block_.shared.data() + array.dataAt);
      active.forEach([&](uint32_t thread) {
        check(thread, static_cast<T>(values[thread]), visit);
        data[offsets[thread] / sizeof(T)] = static_cast<T>(values[thread]);
      });
    });
  } else if (site.form.isQuiet()) {
    active.forEach([&](uint32_t thread) {
      if ((words[offsets[thread] >> granuleBits] & shadow::kWritten) == 0) placeFor(op, site, thread, 0);
    });
  } else {
    active.forEach([&](uint32_t thread) { check(thread, 0, visit); });
  }
}

uint8_t* MemoryUnit::placeFor(const Op& op, const SitePlan& site, uint32_t thread, uint64_t value) {
  const Access access{block_.registers.get(op.sources[0], thread) + op.offset,
                      value,
                      site.form,
                      op.site,
                      site.array,
                      block_.momentOf(thread),
                      thread};
  if (site.array >= 0 && site.form.writes()) {
    const ArrayState& array = run_.arrays[site.array];
    const uint64_t offset = access.address - array.address;
    if (!array.needsAll && array.lowest != nullptr && site.form.fits(array, offset)) {
      if (racing::swap(array.lowest + offset / site.form.bytes(), ~access.at.thread) != 0)
        racing::flag(&run_.counters->arrays[site.array].storedTwice);
      ++firstStores_[site.array];
      run_.threads[access.at.thread] |= kThreadWrote;
      return array.data + offset;
    }
  }
  const Outcome outcome =
      checkAccess(run_, access, {block_.shared.data(), block_.sharedShadow.data(), localOf(thread)});
  run_.threads[access.at.thread] |= outcome.threadFlags;
  return outcome.place;
}

void MemoryUnit::executeOne(const Op& op, const SitePlan& site, uint32_t thread, void* results) {
  const Registers& registers = block_.registers;
  const uint32_t bytes = site.form.bytes();
  const uint64_t value = op.sourceCount > 1 ? registers.get(op.sources[1], thread) : 0;
  uint8_t* place = placeFor(op, site, thread, op.action == Action::Store ? value : 0);
  if (op.action == Action::Store) {
    if (place != nullptr) storeTo(place, bytes, value);
    return;
  }
  uint64_t result = 0;
  if (place != nullptr && op.action == Action::Load) {
    result = loadFrom(place, bytes);
  } else if (place != nullptr) {
    const bool isShared =
        reinterpret_cast<uintptr_t>(place) - reinterpret_cast<uintptr_t>(block_.shared.data()) < block_.shared.size();
    result = updateAt(place, bytes, op, isShared, value, op.sourceCount > 2 ? registers.get(op.sources[2], thread) : 0);
  }
  setResult(results, op.result, thread, result);
}

void MemoryUnit::print(const Op& op, const ActiveThreads& active) {
  active.forEach([&](uint32_t thread) {
    recordPrint(run_, block_.momentOf(thread), block_.registers.get(op.sources[0], thread),
                block_.registers.get(op.sources[1], thread), localOf(thread));
  });
}

}  // namespace gridlens::cpu
