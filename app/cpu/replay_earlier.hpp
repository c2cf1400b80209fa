#pragma once

// The blocks that must run before the one that is replayed.

#include "cpu/replay.hpp"
#include "cpu/replay_recording.hpp"

namespace gridlens::cpu {

// Whether a block with a lower number writes a cell that this one read when it ran `alone`.
bool readsFromEarlierBlocks(const Script& script, uint32_t block, const Recording& alone, const ReplayOptions& options);

// Runs them in rising order, and gives how many ran. It stops at one that does not end, or when `memory` is full.
uint32_t runEarlierBlocks(const Script& script, uint32_t block, Overlay& memory, const ReplayOptions& options);

}  // namespace gridlens::cpu
