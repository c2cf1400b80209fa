#pragma once

#include "model/replay.hpp"

namespace gridlens {

// The shape of ReplayOutline::shared[index] as the block uses it: rows for a flat array that serves as a tile, and the
// columns that are only padding. `last` is the state at the end.
Shape inferShape(const Replay& replay, size_t index, const ReplayState& last);

}  // namespace gridlens
