#pragma once

#include <driver_types.h>

#include "program/state.hpp"

namespace gridlens::program {

// Each does what CUDA would, and reports a mistake as a finding too.
cudaError_t copy(State& state, const protocol::Request& request);
cudaError_t fill(State& state, const protocol::Request& request);

}  // namespace gridlens::program
