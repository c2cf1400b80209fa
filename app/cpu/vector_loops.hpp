#pragma once

// The loops over a block's threads that are not arithmetic. Each is built for the vector units that the CPU has.

#include "cpu/threads.hpp"
#include "model/checks.hpp"

namespace gridlens::cpu {

void fill(uint32_t* into, uint32_t value, uint32_t count);
void fill(uint64_t* into, uint64_t value, uint32_t count);
void copyActive(uint32_t* into, const uint32_t* from, const ActiveThreads& active);
void copyActive(uint64_t* into, const uint64_t* from, const ActiveThreads& active);
ThreadSet whereTrue(const uint32_t* predicates, bool negated, const ActiveThreads& active);

// Writes each address + `bias` to `offsets`, or 0 for an idle thread. False if an active one does not fit the array.
bool offsetsWithin(const uint64_t* addresses, uint64_t bias, const ArrayState& array, AccessForm form,
                   const ActiveThreads& active, uint32_t* offsets);

// Loads `bytes` at each offset of the stretch.
void gather(void* into, const uint8_t* data, const uint32_t* offsets, uint32_t bytes, const ActiveThreads& active);

// Stores an element for each active thread, and notes it as the element's writer. False if one had a writer.
bool scatterOnce(const ArrayState& array, const uint32_t* offsets, const void* values, uint32_t firstThread,
                 const ActiveThreads& active);

bool allWritten(const uint64_t* words, uint32_t count);
void setFlags(uint8_t* flags, uint8_t bits, const ActiveThreads& active);

struct WriterCounts {
  uint32_t written = 0;
  uint32_t multiple = 0;
};
WriterCounts countWriters(const uint32_t* lowest, const uint32_t* highest, uint64_t count);

}  // namespace gridlens::cpu
