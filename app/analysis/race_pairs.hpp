#pragma once

#include "analysis/evidence.hpp"

namespace gridlens::analysis {

// Two accesses of one element that nothing orders.
struct RacePair {
  struct Side {
    int site = 0;
    uint32_t thread = 0;
  };
  int64_t element = 0;
  Side writer;
  Side other;
  bool acrossBlocks = false;
  bool updates = false;  // The writers read the element too, as += does.
};

// One pair for each two sites that race on a sample of `elements`, found by watching them in a rerun.
// Sorted by element, so the first is the simplest example.
std::vector<RacePair> findRacePairs(const Evidence& evidence, int array, const ElementSet& elements);

}  // namespace gridlens::analysis
