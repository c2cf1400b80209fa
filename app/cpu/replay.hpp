#pragma once

#include "model/replay.hpp"

namespace gridlens::cpu {

struct ReplayOptions {
  std::stop_token stop;
  std::function<void(double)> progress;  // Of the blocks that must run first.
  // The launch's Trace, if there is one, tells for certain whether earlier blocks write what this one reads.
  // Without it a sample of them is tried.
  const Trace* trace = nullptr;
  std::optional<WarpOrder> order;  // By default lockstep, or where there is a race the one that shows most damage.
  uint32_t mostSteps = 1U << 20;
};

// Throws Cancelled, or Error for a launch that a GPU rejects, a block outside the grid or code that we cannot run.
std::shared_ptr<const Replay> makeReplay(std::shared_ptr<const Launch> launch, uint32_t block,
                                         const ReplayOptions& options = {});

// Only the requests of that block, run alone and in lockstep, which is quicker. It throws likewise.
void forEachRequest(const Launch& launch, uint32_t block, const RequestVisitor& visit,
                    const std::stop_token& stop = {});

}  // namespace gridlens::cpu
