#pragma once

// One launch of a program, taken out of it.

#include "pipeline/pipeline.hpp"
#include "program/program.hpp"

namespace gridlens::program {

// The row's launch from its captured inputs, for Pipeline::trace. Nothing is compiled.
// Of the settings, grid, block, sharedBytes, values, shapes, loopBudget and skippedBarrierLines apply; what is unset
// stays as the program had it. Setup::parameters are the scalar arguments, and Setup::inputs mean nothing.
// Throws Error for a bad setting, or if the row is not captured.
std::shared_ptr<const source::Setup> setupOf(const Row& row, const source::Settings& settings = {});

// The program's findings about that row, with their host lines. They hold while the launch is unchanged;
// after a change, ask Pipeline::diagnose.
std::vector<Finding> findingsOf(const Progress& progress, size_t row);

// "Open as kernel": the text of a kernel file with this launch as its header's defaults and buffers that follow the
// size arguments. It keeps the file's path, so that includes are found. Its inputs are generated, not the captured
// ones.
source::KernelFilePtr asKernelFile(const Row& row);

}  // namespace gridlens::program
