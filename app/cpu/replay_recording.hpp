#pragma once

#include "cpu/replay_stepper.hpp"

namespace gridlens::cpu {

// One run of a block from start to end, with all that is needed to run any part of it again.
struct Recording {
  Schedule schedule;
  Timeline timeline;
  std::vector<std::vector<Touch>> read, written;
  std::vector<GlobalWrite> writes;
  Tape tape;
  std::vector<ReplayedBlock> checkpoints;  // By position; the first is the start.
  std::vector<uint64_t> digests;           // For each thread, of all that it read and wrote.
  bool races = false;
  bool cut = false;
};

Recording record(const Script& script, uint32_t block, Schedule schedule, const Overlay& before, uint32_t mostSteps,
                 const std::stop_token& stop);

// Runs a block without following it, for what it writes or for its requests. False if it was cut.
bool runPlainly(const Script& script, const ReplayedBlock& start, uint32_t block, Overlay& memory, uint32_t mostSteps,
                const std::stop_token& stop, const RequestVisitor& visit = {});

}  // namespace gridlens::cpu
