#pragma once

#include "cpu/replay_flow.hpp"
#include "model/replay.hpp"

namespace gridlens::cpu {

// To the ops, each warp of a replay is a block of its own, so that it can run and wait alone.
struct ReplayedWarp : BlockState {
  static constexpr uint32_t kNotReady = UINT32_MAX;

  uint32_t front = 0;  // The lowest op at which a group of it is ready.
  DataFlow flow;
  std::vector<WarpVariable> variables;

  static uint32_t lanesOf(const Group& group) { return group.threads.warps[0]; }
};

// A block between two steps, but for global memory. A plain value: a checkpoint is a copy of it.
struct ReplayedBlock {
  // Without `isFollowed` it keeps no data flow, variables or races, which is quicker.
  ReplayedBlock(const Script& script, bool isFollowed);

  bool followed;
  uint32_t position = 0;
  std::vector<ReplayedWarp> warps;
  std::vector<SharedArray> shared;
  std::vector<uint64_t> sharedShadow;
  AccessCounts counts;
  size_t tapeAt = 0;

  // The scheduler's choice for the next step.
  uint32_t nextWarp = 0;
  bool ended = false;

  size_t bytes(const Script& script) const;
};

}  // namespace gridlens::cpu
