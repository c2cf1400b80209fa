#include "cpu/vector_loops.hpp"

#include <algorithm>
#include <cstring>

#if defined(__x86_64__) && defined(__ELF__) && !defined(__SANITIZE_THREAD__)
#define GRIDLENS_VECTORISED __attribute__((target_clones("avx2", "default"), flatten))
#else
#define GRIDLENS_VECTORISED
#endif

namespace gridlens::cpu {
namespace {

// Calls `visit` with the lanes of each warp that lie in the stretch: its first thread, its active bits, and their
// number.
template <class Visit>
void forEachWarp(const ActiveThreads& active, Visit visit) {
  for (uint32_t first = active.begin; first < active.end;) {
    const uint32_t count = std::min(active.end, (first | 31) + 1) - first;
    const uint32_t bits = active.set.warps[first / 32] >> first % 32;
    if (count == 32)
      visit(size_t{first}, bits, std::integral_constant<uint32_t, 32>());
    else
      visit(size_t{first}, bits, count);
    first += count;
  }
}

template <class T>
void copyWhereActive(T* __restrict into, const T* __restrict from, const ActiveThreads& active) {
  forEachWarp(active, [=](size_t first, uint32_t bits, auto count) {
    for (uint32_t i = 0; i < count; ++i) {
      const T take = T{0} - (bits >> i & 1);
      into[first + i] = (from[first + i] & take) | (into[first + i] & ~take);
    }
  });
}

template <class Stored, class Held>
void gatherAs(Held* __restrict into, const uint8_t* __restrict data, const uint32_t* __restrict offsets, size_t begin,
              size_t end) {
  for (size_t first = begin; first < end; first += 8) {
#pragma GCC unroll 8
    for (size_t i = first; i < first + 8; ++i) {
      Stored value;
      std::memcpy(&value, data + offsets[i], sizeof value);
      into[i] = value;
    }
  }
}

template <class Stored, class Held>
bool scatterAs(const ArrayState& array, const uint32_t* offsets, const Held* values, uint32_t firstThread,
               const ActiveThreads& active) {
  uint8_t* const data = array.data;
  uint32_t* const lowest = array.lowest;
  uint32_t earlier = 0;
  const auto store = [&](uint32_t i) {
    const auto value = static_cast<Stored>(values[i]);
    const uint32_t offset = offsets[i];
    std::memcpy(data + offset, &value, sizeof value);
    const size_t element = offset / sizeof value;
    earlier |= racing::load(lowest + element);
    racing::store(lowest + element, ~(firstThread + i));
  };
  if (active.dense)
    for (uint32_t i = active.begin, end = active.end; i < end; ++i) store(i);
  else
    active.forEach(store);
  return earlier == 0;
}

}  // namespace

GRIDLENS_VECTORISED void fill(uint32_t* into, uint32_t value, uint32_t count) { std::fill_n(into, count, value); }
GRIDLENS_VECTORISED void fill(uint64_t* into, uint64_t value, uint32_t count) { std::fill_n(into, count, value); }

GRIDLENS_VECTORISED void copyActive(uint32_t* into, const uint32_t* from, const ActiveThreads& active) {
  copyWhereActive(into, from, active);
}
GRIDLENS_VECTORISED void copyActive(uint64_t* into, const uint64_t* from, const ActiveThreads& active) {
  copyWhereActive(into, from, active);
}

GRIDLENS_VECTORISED ThreadSet whereTrue(const uint32_t* predicates, bool negated, const ActiveThreads& active) {
  ThreadSet found;
  forEachWarp(active, [&](size_t first, uint32_t bits, auto count) {
    uint32_t holds = 0;
    for (uint32_t i = 0; i < count; ++i) holds |= (predicates[first + i] & 1) << i;
    found.warps[first / 32] = ((negated ? ~holds : holds) & bits) << first % 32;
  });
  return found;
}

GRIDLENS_VECTORISED bool offsetsWithin(const uint64_t* __restrict addresses, uint64_t bias, const ArrayState& array,
                                       AccessForm form, const ActiveThreads& active, uint32_t* __restrict offsets) {
  // AccessForm::fits for all threads at once: the highest offset decides on bounds, and any stray bit on alignment.
  uint32_t high = 0, highest = 0, stray = 0;
  const uint32_t part = form.partOffset();
  const auto take = [&](size_t i, uint32_t keep) {
    const uint64_t offset = addresses[i] + bias;
    const uint32_t low = static_cast<uint32_t>(offset) & keep;
    high |= static_cast<uint32_t>(offset >> 32) & keep;
    highest = std::max(highest, low);
    stray |= (low - part) & keep;
    offsets[i] = low;
  };
  if (active.dense) {
    for (size_t i = active.begin, end = active.end; i < end; ++i) take(i, ~0U);
  } else {
    forEachWarp(active, [&](size_t first, uint32_t bits, auto count) {
      for (uint32_t i = 0; i < count; ++i) take(first + i, 0 - (bits >> i & 1));
    });
  }
  return high == 0 && highest < form.limitIn(array) && form.isAligned(stray + part);
}

void gather(void* into, const uint8_t* data, const uint32_t* offsets, uint32_t bytes, const ActiveThreads& active) {
  auto* narrow = static_cast<uint32_t*>(into);
  if (bytes == 4)
    gatherAs<uint32_t>(narrow, data, offsets, active.begin, active.end);
  else if (bytes == 8)
    gatherAs<uint64_t>(static_cast<uint64_t*>(into), data, offsets, active.begin, active.end);
  else if (bytes == 2)
    gatherAs<uint16_t>(narrow, data, offsets, active.begin, active.end);
  else
    gatherAs<uint8_t>(narrow, data, offsets, active.begin, active.end);
}

bool scatterOnce(const ArrayState& array, const uint32_t* offsets, const void* values, uint32_t firstThread,
                 const ActiveThreads& active) {
  const auto* narrow = static_cast<const uint32_t*>(values);
  switch (array.elementBytes) {
    case 1: return scatterAs<uint8_t>(array, offsets, narrow, firstThread, active);
    case 2: return scatterAs<uint16_t>(array, offsets, narrow, firstThread, active);
    case 4: return scatterAs<uint32_t>(array, offsets, narrow, firstThread, active);
    default: return scatterAs<uint64_t>(array, offsets, static_cast<const uint64_t*>(values), firstThread, active);
  }
}

GRIDLENS_VECTORISED bool allWritten(const uint64_t* words, uint32_t count) {
  uint64_t all = shadow::kWritten;
  for (uint32_t i = 0; i < count; ++i) all &= words[i];
  return all != 0;
}

GRIDLENS_VECTORISED void setFlags(uint8_t* flags, uint8_t bits, const ActiveThreads& active) {
  if (!active.dense) return active.forEach([=](uint32_t thread) { flags[thread] |= bits; });
  for (size_t i = active.begin, end = active.end; i < end; ++i) flags[i] |= bits;
}

GRIDLENS_VECTORISED WriterCounts countWriters(const uint32_t* lowest, const uint32_t* highest, uint64_t count) {
  uint32_t written = 0, multiple = 0;
  for (uint64_t i = 0; i < count; ++i) written += lowest[i] != 0 ? 1 : 0;
  if (highest != nullptr)
    for (uint64_t i = 0; i < count; ++i)
      multiple += static_cast<uint32_t>(lowest[i] != 0) & static_cast<uint32_t>(~lowest[i] != highest[i]);
  return {written, multiple};
}

}  // namespace gridlens::cpu
