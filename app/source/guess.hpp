#pragma once

#include "source/header.hpp"
#include "source/outline.hpp"
#include "source/signature.hpp"

// What a file's header leaves unsaid is guessed, and written into a copy of that header.
namespace gridlens::source {

// How many axes of the launch the kernel looks at, counting up to the last: 0 to 3.
int axesReadBy(const ptx::Kernel& kernel);

Dim3 guessBlock(const ptx::Kernel& kernel, const Outline& outline, const Settings& settings);

// Adds a parameter for each scalar and a buffer for each array that `header` lacks, and the buffer to fit.
void guessTheRest(Header& header, const ptx::Kernel& kernel, const Signature& signature, const Outline& outline,
                  const Settings& settings);

}  // namespace gridlens::source
