#pragma once

#include "source/kernels.hpp"
#include "source/scope.hpp"

namespace gridlens::source {

// Compiles an `expect` line into a kernel with one thread for each element, which reads the launch's inputs.
// `unit` is the compilation of the user's kernel.
Expected expectedFrom(const Header::Expectation& expectation, const Launch& launch, const Header& header, Scope& scope,
                      const Unit& unit, Kernels& kernels);

}  // namespace gridlens::source
