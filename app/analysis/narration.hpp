#pragma once

#include "model/replay.hpp"

namespace gridlens::analysis {

// What happens in a stretch of any grain, in a beginner's words. `events` are those of the same range.
// "Each thread copies one element of B into Bs. Nobody may read it before the barrier on line 9."
std::string narrate(const Replay& replay, StepRange range, const ReplayEvents& events);

}  // namespace gridlens::analysis
