#pragma once

#include <string>
#include <vector>

#include "model/replay_state.hpp"

namespace gridlens {

// The smallest step: one warp does one source line, or one round of a loop that stands on one line.
struct Step {
  int32_t line = 0;
  uint32_t lanes = 0;  // Those that take part.
  uint16_t file = 0;   // Of Kernel::files.
  uint8_t warp = 0;
  bool accesses : 1 = false;   // Global, constant or shared memory.
  bool waits : 1 = false;      // It ends at a barrier.
  bool exchanges : 1 = false;  // It has a shuffle, a vote or a __syncwarp.
  bool tests : 1 = false;      // It branches on a condition.
  bool exits : 1 = false;      // Some of its lanes end.
};

// The steps [begin, end): from position `begin` to position `end`.
struct StepRange {
  uint32_t begin = 0;
  uint32_t end = 0;
  bool empty() const { return begin == end; }
  bool operator==(const StepRange&) const = default;
};

// The steps up to the opening of a barrier, or to the end.
struct Phase {
  StepRange steps;
  std::string label;               // "load", "multiply", "add", "compute", "store", "load, multiply"…
  int barrierLine = 0;             // 0 if no barrier ends it.
  bool divergent = false;          // Threads waited at different barriers.
  AccessCounts counts;             // Within it.
  std::vector<int> sharedWritten;  // Arrays.
};

enum class Grain : uint8_t {
  Phase,
  Action,  // A line that touches memory or waits at a barrier, with the quiet lines before it. Good for playing.
  Line,    // The warps that do one line together.
  Warp
};

struct Timeline {
  std::vector<Step> steps;
  std::vector<Phase> phases;
  std::vector<uint32_t> lineEnds;  // Rising positions.
  std::vector<uint32_t> actionEnds;

  uint32_t end() const { return static_cast<uint32_t>(steps.size()); }
  // The next and the previous position at which a stretch of this grain ends. They stop at the two ends.
  uint32_t after(uint32_t position, Grain grain) const;
  uint32_t before(uint32_t position, Grain grain) const;
  // The stretch that holds this step. Its last step has the line to highlight.
  StepRange around(uint32_t step, Grain grain) const;
  // The index of the phase that holds this step; at the end, of the last.
  size_t phaseOf(uint32_t step) const;
};

}  // namespace gridlens
