#pragma once

#include "program/state.hpp"

namespace gridlens::program {

// Adds the host's part in a kernel's finding: the launch or the allocation, where that is what must change.
void addHostCause(State& state, const Launch& launch, const HostLine& site, Finding& finding);

// The finding for a crash, if it came from host code touching memory that CUDA gave it.
std::optional<ProgramFinding> crashFinding(State& state, const protocol::Request& request);

// "d_a (allocated on line 12) was freed on line 20."
std::string freedText(State& state, const Allocation& allocation, Finding& finding);

}  // namespace gridlens::program
