#pragma once

#include <vector>

#include "cpu/registers.hpp"

namespace gridlens::cpu {

// Threads that are at the same op and run it together.
struct Group {
  enum class State : uint8_t { Ready, Yielded, AtBarrier, AtWarpOp };

  ThreadSet threads;
  uint32_t pc = 0;
  State state = State::Ready;
  int32_t fuel = kFuel;
  uint64_t refills = 0;
  uint32_t rounds = 0;  // Since it last let others run.
};

// How many rounds a loop runs before other threads get a turn. One that polls memory is probably waiting for them.
inline uint32_t roundsOfTurn(const ptx::Site& loop) { return loop.isVolatile ? 2 : 4096; }

// All that changes while a block runs, but for global memory. A plain value.
struct BlockState {
  Registers registers;
  std::vector<Group> groups;
  ThreadSet alive;
  uint32_t firstThread = 0;
  uint32_t epoch = 0;
  std::vector<uint32_t> times;  // Each thread's clock. Empty if only barriers move it.
  std::vector<uint8_t> shared;
  std::vector<uint64_t> sharedShadow;
  std::vector<uint8_t> sharedComplete;  // For each array, whether it is known to be written throughout.
  std::vector<uint8_t> local;           // One thread's after another's.

  Moment momentOf(uint32_t thread) const {
    return {firstThread + thread, times.empty() ? epoch : times[thread], epoch};
  }
};

// What stays the same for all blocks of a launch.
struct LaunchContext {
  const Launch& launch;
  const Plan& plan;
  const Program& program;
  const RunState& run;
};

}  // namespace gridlens::cpu
