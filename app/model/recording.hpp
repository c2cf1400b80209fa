#pragma once

// How many threads at once record faults and marks. What is recorded does not depend on who comes first.
// Also compiled for the device.

#include "model/run_state.hpp"

#ifdef __CUDACC__
#define GRIDLENS_HOT __device__ __forceinline__
#define GRIDLENS_COLD inline __device__ __noinline__
#define GRIDLENS_ROLLED _Pragma("unroll 1")  // The driver compiles this for every kernel, so keep it short.
#else
#include <atomic>
#define GRIDLENS_ROLLED
#define GRIDLENS_HOT inline
#define GRIDLENS_COLD inline
#endif

namespace gridlens {
namespace racing {

#ifdef __CUDACC__
GRIDLENS_HOT unsigned* native(uint32_t* at) { return at; }
GRIDLENS_HOT unsigned long long* native(uint64_t* at) { return reinterpret_cast<unsigned long long*>(at); }
template <class T>
GRIDLENS_HOT T load(T* at) {
  return *static_cast<volatile T*>(at);
}
template <class T>
GRIDLENS_HOT void store(T* at, T value) {
  *static_cast<volatile T*>(at) = value;
}
template <class T>
GRIDLENS_HOT T add(T* at, T value) {
  return atomicAdd(native(at), value);
}
template <class T>
GRIDLENS_HOT T swapIf(T* at, T expected, T value) {
  return atomicCAS(native(at), expected, value);
}
template <class T>
GRIDLENS_HOT void raise(T* at, T value) {
  atomicMax(native(at), value);
}
GRIDLENS_HOT uint32_t swap(uint32_t* at, uint32_t value) { return atomicExch(at, value); }
GRIDLENS_HOT void setBits(uint32_t* at, uint32_t bits) { atomicOr(at, bits); }
#else
template <class T>
T load(T* at) {
  return std::atomic_ref(*at).load(std::memory_order_relaxed);
}
template <class T>
void store(T* at, T value) {
  std::atomic_ref(*at).store(value, std::memory_order_relaxed);
}
template <class T>
T add(T* at, T value) {
  return std::atomic_ref(*at).fetch_add(value);
}
template <class T>
T swapIf(T* at, T expected, T value) {
  std::atomic_ref(*at).compare_exchange_strong(expected, value);
  return expected;
}
template <class T>
void raise(T* at, T value) {
  T seen = load(at);
  while (seen < value && !std::atomic_ref(*at).compare_exchange_weak(seen, value)) {
  }
}
inline uint32_t swap(uint32_t* at, uint32_t value) { return std::atomic_ref(*at).exchange(value); }
inline void setBits(uint32_t* at, uint32_t bits) { std::atomic_ref(*at).fetch_or(bits); }
#endif

// For places that a crowd writes: looking first is far cheaper than an atomic.
template <class T>
GRIDLENS_HOT void raiseIfLower(T* at, T value) {
  if (load(at) < value) raise(at, value);
}
GRIDLENS_HOT void flag(uint32_t* at) {
  if (load(at) == 0) store(at, 1U);
}

}  // namespace racing

constexpr int kElementBits = 34;
constexpr int64_t kElementBias = int64_t{1} << (kElementBits - 1);
constexpr uint64_t kOffsetBias = uint64_t{1} << 63;
constexpr uint32_t kFirstWatchKind = 32;  // Watches are summed up like faults, as kinds of their own.

GRIDLENS_HOT uint64_t biased(int64_t element) {
  return element < -kElementBias ? 0 : (element >= kElementBias ? 2 * kElementBias - 1 : element + kElementBias);
}

// Null if the table is too full.
template <class Slot>
GRIDLENS_HOT Slot* slotFor(Slot* slots, uint32_t count, uint64_t key) {
  auto at = static_cast<uint32_t>(key * 0x9e3779b97f4a7c15ULL >> 32);
  GRIDLENS_ROLLED
  for (uint32_t probe = 1; probe <= 64; at += probe++) {
    Slot* slot = slots + (at & (count - 1));
    uint64_t seen = racing::load(&slot->key);
    if (seen == 0) seen = racing::swapIf(&slot->key, uint64_t{0}, key);
    if (seen == 0 || seen == key) return slot;
  }
  return nullptr;
}

GRIDLENS_COLD void recordMark(const RunState& run, int array, Mark mark, int64_t element) {
  if (racing::load(&run.counters->marksFull) != 0) return;
  const uint64_t place = biased(element);
  MarkSlot* slot = slotFor(run.marks, run.markSlots, uint64_t(array + 1) << 40 | uint64_t(mark) << 32 | place >> 5);
  if (slot == nullptr) return racing::flag(&run.counters->marksFull);
  const uint32_t bit = 1U << (place & 31);
  if ((racing::load(&slot->bits) & bit) != 0) return;
  racing::setBits(&slot->bits, bit);
  racing::flag(&run.counters->hasMarks);
}

GRIDLENS_COLD void recordEvent(const RunState& run, uint32_t kind, int site, int array, uint32_t thread,
                               int64_t element, int64_t offset) {
  // Eight slots share the work, so that a fault of every thread does not queue at one address.
  const uint64_t share = thread >> 10 & 7;
  const uint64_t key = uint64_t{kind + 1} << 56 | uint64_t(site + 1) << 24 | uint64_t(array + 1) << 8 | share;
  FaultSlot* slot = slotFor(run.faults, kFaultSlots, key);
  if (slot == nullptr) return racing::flag(&run.counters->marksFull);
  if (racing::add(&slot->count, uint64_t{1}) == 0) racing::flag(&run.counters->hasFaults);
  racing::raiseIfLower(&slot->notExample, ~(uint64_t{thread} << kElementBits | biased(element)));
  racing::raiseIfLower(&slot->highestThread, uint64_t{thread});
  racing::raiseIfLower(&slot->notLowestOffset, ~(static_cast<uint64_t>(offset) + kOffsetBias));
  racing::raiseIfLower(&slot->highestOffset, static_cast<uint64_t>(offset) + kOffsetBias);
}

GRIDLENS_HOT void recordFault(const RunState& run, FaultKind kind, int site, uint32_t thread, int array = -1,
                              int64_t element = 0, int64_t offset = 0) {
  recordEvent(run, static_cast<uint32_t>(kind), site, array, thread, element, offset);
}

}  // namespace gridlens
