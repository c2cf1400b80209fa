#pragma once

#include "cpu/replay_memory.hpp"

namespace gridlens::cpu {

struct Schedule {
  WarpOrder order = WarpOrder::Lockstep;
  // A step also ends after each access, so that all warps load before any stores. Racy code is usually written as if
  // a whole block ran like that.
  bool byAccess = false;
  // So many lanes of a warp keep in step, and run until they must wait before the next do. Not for lockstep.
  uint32_t together = 32;
};

// What a step did, for the timeline.
struct StepReport {
  Step step;
  uint32_t work = 0;  // A bit for each Carry that met values from memory.
  bool endsLine = true;
  int barrierLine = 0;  // Set if a barrier opened after it.
  bool divergent = false;
};

// Runs a block step by step. Within a warp it goes as BlockRunner does: the lanes that are furthest behind go first.
class Stepper {
 public:
  Stepper(const Script& script, ReplayedBlock start, Schedule schedule, GlobalMemory global, Audience audience = {});
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;

  // For a block that has not started.
  void becomeBlock(uint32_t number);
  const ReplayedBlock& block() const { return block_; }
  Audience& audience() { return audience_; }

  StepReport step();

 private:
  // What the running group does next.
  enum class Next : uint8_t { GoOn, LetOthers, EndStep };

  bool runGroup(ReplayedWarp& warp);
  Next perform(const Op& op, ReplayedWarp& warp);
  Next branch(const Op& op, ReplayedWarp& warp);
  void compute(const Op& op, ReplayedWarp& warp);
  void note(const Op& op, ReplayedWarp& warp);
  bool belongsToStep(uint32_t pc) const;

  uint32_t chooseLanes(const ReplayedWarp& warp) const;
  bool chooseWarp();
  bool wake();
  void openBarrier();

  const Script& script_;
  ReplayedBlock block_;
  Schedule schedule_;
  Audience audience_;
  ReplayMemory memory_;

  StepReport report_;
  Cue line_;
  uint32_t lowestPc_ = 0;  // Of this step.
  uint32_t turn_ = ~0U;    // The lanes that may run in this step.
  Group group_;            // The one that runs; it is not among its warp's groups meanwhile.
  ActiveThreads active_{.end = 32};
};

}  // namespace gridlens::cpu
