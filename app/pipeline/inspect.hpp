#pragma once

#include <vector>

#include "model/engine.hpp"

namespace gridlens::pipeline {

// Who touched one element.
struct ElementHistory {
  std::vector<WatchedAccess> writes;  // Stores and atomics, by thread and time. Kernel::sites gives their lines.
  std::vector<WatchedAccess> reads;
  uint64_t writeCount = 0;  // Exact, even where the lists hold only some.
  uint64_t readCount = 0;
};

// Runs the launch again, watching this element, which may lie outside its array.
// Each block has shared and local arrays of its own: name one in RunOptions::watchedBlock to list only its accesses.
ElementHistory historyOf(Engine& engine, const Launch& launch, Watch element, RunOptions options = {});

}  // namespace gridlens::pipeline
