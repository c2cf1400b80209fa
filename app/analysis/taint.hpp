#pragma once

#include <vector>

#include "model/trace.hpp"

namespace gridlens::analysis {

enum class Doubt : uint8_t {
  Luck,        // Races and uninitialised memory, which can differ between runs of ours too.
  OnHardware,  // Also refused reads, which give 0 here.
};

// For each array, whether a doubtful value can flow into it, or decide whether or where it is written.
std::vector<bool> doubtfulArrays(const Launch& launch, const Trace& trace, Doubt doubt);

}  // namespace gridlens::analysis
