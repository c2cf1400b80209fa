#pragma once

// When two accesses race: they come from two threads, overlap, at least one writes, not both are atomic, and nothing
// orders them. Blocks are never ordered; warps only by a barrier; lanes also by __syncwarp.
// Also compiled for the device.

#include "model/windows.hpp"

namespace gridlens {

// A thread at some point of its run. Its clock ticks at every barrier and __syncwarp, to one more than the latest
// clock among those who meet there.
struct Moment {
  uint32_t thread = 0;  // In the launch.
  uint32_t time = 0;
  uint32_t epoch = 0;  // The time after the last barrier.
};

GRIDLENS_RULE bool unordered(Moment a, Moment b, uint32_t threadsPerBlock) {
  if (a.thread == b.thread) return false;
  if (a.thread / threadsPerBlock != b.thread / threadsPerBlock) return true;
  if (a.epoch != b.epoch) return false;
  return a.thread % threadsPerBlock / 32 != b.thread % threadsPerBlock / 32 || a.time == b.time;
}

// The same rule for any number of accesses, kept in one 64-bit shadow word for each piece of memory.
//
// The word has three levels: the launch, the current block since its last barrier, and the current warp since its last
// tick. Each says whether several parties (blocks, warps, lanes) came, and what they all did. Both only grow, so the
// verdict does not depend on the order of arrival. Above the levels lie a hash of the last value stored, and the last
// thread and its time.
namespace shadow {

enum Use : uint32_t { Read, Atomic, Write, Mixed };  // Write: plain stores, all of one value.
enum class Verdict : uint8_t { Clean, Alike, Race };

constexpr uint32_t kSeveral = 4;  // A level is a Use and this bit.
constexpr int kLanes = 0, kWarps = 3, kBlocks = 6;
constexpr uint32_t kTouched = 1U << 9;
constexpr uint32_t kWritten = 1U << 10;
constexpr int kHashAt = 11;

// Where the thread and the time start. The hash has what they leave.
struct Format {
  uint32_t threadAt = 0;
  uint32_t timeAt = 0;
};

GRIDLENS_RULE constexpr Format formatFor(uint32_t threadBits, bool hasClock) {
  const uint32_t spare = 64 - kHashAt - threadBits;
  const uint32_t timeBits = !hasClock ? 1 : (spare - 8 < 26 ? spare - 8 : 26);
  return {64 - timeBits - threadBits, 64 - timeBits};
}

struct Visit {
  Moment at;
  uint32_t inBlock = 0;
  uint32_t threadsPerBlock = 0;
  Use use = Read;
  bool initialises = false;
  uint64_t value = 0;
};

GRIDLENS_RULE uint64_t hashOf(const Visit& visit, Format format) {
  if (visit.use != Write) return 0;
  return (visit.value ^ visit.value >> 29) * 0x9e3779b97f4a7c15ULL >> (64 - (format.threadAt - kHashAt)) << kHashAt;
}

GRIDLENS_RULE uint64_t wordOf(uint32_t flags, const Visit& visit, Format format) {
  return flags | kTouched | (visit.initialises ? kWritten : 0) | hashOf(visit, format) |
         uint64_t{visit.at.thread} << format.threadAt | uint64_t{visit.at.time} << format.timeAt;
}

GRIDLENS_RULE uint64_t firstVisit(uint64_t word, const Visit& visit, Format format) {
  return wordOf((word & kWritten) | visit.use << kLanes | visit.use << kWarps | visit.use << kBlocks, visit, format);
}

GRIDLENS_RULE uint64_t after(uint64_t word, const Visit& visit, Format format) {
  if ((word & kTouched) == 0) return firstVisit(word, visit, format);
  const uint64_t belowThread = (uint64_t{1} << format.threadAt) - 1;
  const auto time = static_cast<uint32_t>(word >> format.timeAt);
  const auto thread = static_cast<uint32_t>(word << (64 - format.timeAt) >> (64 - format.timeAt + format.threadAt));
  const uint32_t inBlock = thread - (visit.at.thread - visit.inBlock);
  const bool sameValue = (word & belowThread) >> kHashAt << kHashAt == hashOf(visit, format);
  const auto joined = [&](int at, bool another) {
    const uint32_t level = static_cast<uint32_t>(word >> at) & 7;
    return (level & kSeveral) | (another ? kSeveral : 0) | ((level & 3) == visit.use && sameValue ? visit.use : Mixed);
  };

  // Once a level has several parties, those below it no longer matter.
  const uint32_t blocks = joined(kBlocks, inBlock >= visit.threadsPerBlock);
  uint32_t warps = 0, lanes = 0;
  bool restarts = false;
  if ((blocks & kSeveral) == 0) {
    restarts = time < visit.at.epoch;
    warps = restarts ? visit.use : joined(kWarps, inBlock / 32 != visit.inBlock / 32);
    if ((warps & kSeveral) == 0) {
      restarts = restarts || time != visit.at.time;
      lanes = restarts ? visit.use : joined(kLanes, thread != visit.at.thread);
    }
  }
  const uint64_t next =
      wordOf((word & kWritten) | lanes << kLanes | warps << kWarps | blocks << kBlocks, visit, format);
  // Leaving the word alone when nothing is learnt spares a crowd of readers from fighting over it.
  return !restarts && ((next ^ word) & belowThread) == 0 ? word : next;
}

GRIDLENS_RULE Verdict verdictOf(uint64_t word) {
  const auto flags = static_cast<uint32_t>(word);
  const uint32_t several = flags & (kSeveral << kLanes | kSeveral << kWarps | kSeveral << kBlocks);
  if ((several >> 1 & flags) == 0) return Verdict::Clean;
  return (several >> 2 & flags) == 0 ? Verdict::Alike : Verdict::Race;
}

// `after` for shared memory, where one block is all there is, and so a barrier wipes the slate.
GRIDLENS_RULE uint64_t afterInShared(uint64_t word, const Visit& visit, Format format) {
  return word >> format.timeAt < visit.at.epoch ? firstVisit(word, visit, format) : after(word, visit, format);
}

// Written, and in no race.
GRIDLENS_RULE bool isSound(uint64_t word) { return (word & kWritten) != 0 && verdictOf(word) == Verdict::Clean; }

}  // namespace shadow
}  // namespace gridlens
