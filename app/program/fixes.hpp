#pragma once

#include "pipeline/fixes.hpp"
#include "program/program.hpp"

namespace gridlens::program {

// Tries what the findings suggest by building and running the edited program, with the same arguments and input,
// until a run is clean. That runs native code several times and takes seconds, so do it only when the user asks.
// Fix::file replaces the program's file of the same path. Throws Cancelled.
std::optional<pipeline::Fix> findFix(const Program& program, const Result& result, Engine& engine,
                                     const std::stop_token& stop = {});

}  // namespace gridlens::program
