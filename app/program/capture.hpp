#pragma once

#include "program/state.hpp"

namespace gridlens::program {

// The launch that the program asks for, with the buffers that it can reach as they stand.
Launch capture(State& state, KernelEntry& entry, const protocol::Request& request);

// Adds the live allocations that the trace found pointers to, where no type had led us. False if there are none.
bool captureStrays(State& state, Launch& launch, const Trace& trace);

}  // namespace gridlens::program
