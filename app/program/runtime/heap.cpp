// Remembers the sizes of recent heap blocks, so that a copy past the end of one can be told.

#include <atomic>
#include <cstdlib>

#include "program/runtime/channel.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the C library's own names.
extern "C" {
void* __libc_malloc(size_t bytes);
void* __libc_calloc(size_t count, size_t bytes);
void* __libc_realloc(void* block, size_t bytes);
void __libc_free(void* block);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace gridlens::program::runtime {
namespace {

// A slot's index and the top bits of its word give the whole address; the rest is the size. A newer block takes over.
constexpr int kSizeBits = 36;
std::atomic<uint64_t> slots[1 << 16];

uint64_t tagOf(const void* block) { return addressOf(block) >> 20; }
std::atomic<uint64_t>& slotOf(const void* block) { return slots[(addressOf(block) >> 4 ^ tagOf(block)) & 0xffff]; }

void* remember(void* block, uint64_t bytes) {
  if (block != nullptr)
    slotOf(block).store(bytes >> kSizeBits == 0 ? tagOf(block) << kSizeBits | bytes : 0, std::memory_order_relaxed);
  return block;
}

}  // namespace

uint64_t heapBytesAt(const void* pointer) {
  const uint64_t word = slotOf(pointer).load(std::memory_order_relaxed);
  const bool matches = addressOf(pointer) % 16 == 0 && word >> kSizeBits == tagOf(pointer);
  return matches ? word & ((uint64_t{1} << kSizeBits) - 1) : 0;
}

}  // namespace gridlens::program::runtime

using gridlens::program::runtime::remember;

void* malloc(size_t bytes) noexcept { return remember(__libc_malloc(bytes), bytes); }
void* calloc(size_t count, size_t bytes) noexcept { return remember(__libc_calloc(count, bytes), count * bytes); }
void* realloc(void* block, size_t bytes) noexcept { return remember(__libc_realloc(remember(block, 0), bytes), bytes); }
void free(void* block) noexcept { __libc_free(remember(block, 0)); }
