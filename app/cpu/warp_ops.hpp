#pragma once

#include "cpu/block_state.hpp"

namespace gridlens::cpu {

// Performs the shuffles, votes and __syncwarps of waiting threads whose partners have all come, and readies them.
// With `force`, the others go on too, with a fault. True if any thread went on.
bool meetInWarps(const LaunchContext& context, BlockState& block, bool force);

}  // namespace gridlens::cpu
