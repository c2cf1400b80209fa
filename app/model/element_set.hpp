#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace gridlens {

// A sparse set of element indices, which may lie before or after their array.
class ElementSet {
 public:
  // Holds element 32·index + b for each bit b of `bits`.
  struct Chunk {
    int64_t index = 0;
    uint32_t bits = 0;
    bool operator==(const Chunk&) const = default;
  };

  ElementSet() = default;
  explicit ElementSet(std::vector<Chunk> chunks);  // In any order, repeats allowed.

  void append(int64_t element);  // In rising order.

  bool empty() const { return chunks_.empty(); }
  uint64_t size() const;
  bool contains(int64_t element) const;
  int64_t first() const { return chunks_.front().index * 32 + std::countr_zero(chunks_.front().bits); }
  int64_t last() const { return chunks_.back().index * 32 + 31 - std::countl_zero(chunks_.back().bits); }
  const std::vector<Chunk>& chunks() const { return chunks_; }  // Rising, none empty.

  ElementSet with(const ElementSet& other) const;
  ElementSet without(const ElementSet& other) const;

  template <class Visit>
  void forEach(Visit visit) const {
    for (const Chunk& chunk : chunks_)
      for (uint32_t bits = chunk.bits; bits != 0; bits &= bits - 1) visit(chunk.index * 32 + std::countr_zero(bits));
  }

  bool operator==(const ElementSet&) const = default;

 private:
  std::vector<Chunk> chunks_;
};

}  // namespace gridlens
