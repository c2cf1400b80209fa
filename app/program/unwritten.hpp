#pragma once

#include "program/state.hpp"

namespace gridlens::program {

// Byte ranges of an allocation, rising.
using Ranges = std::vector<std::pair<uint64_t, uint64_t>>;

// Follows what a launch did to one of its buffers.
void noteKernelUse(Allocation& allocation, const Writer& launch);

// The host is taking these bytes, with this copy; or, without one, it has had managed memory to look at.
void judgeUnwritten(State& state, Allocation& allocation, const Ranges& ranges, const protocol::Stack* copy);

}  // namespace gridlens::program
