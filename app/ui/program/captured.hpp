#pragma once

#include "pipeline/pipeline.hpp"
#include "program/program.hpp"

namespace gridlens::ui {

// One launch of a program, as the Runner takes it in place of a kernel file.
struct Captured {
  program::Row row;
  size_t index = 0;
  std::vector<Finding> findings;
};

// The settings make another launch of it, for which the program's findings do not hold.
bool altersLaunch(const source::Settings& settings);
void restoreLaunch(source::Settings& settings);

pipeline::Report reportOf(const Captured& captured, pipeline::Pipeline& pipeline, const pipeline::Run& run,
                          const RunOptions& options);

}  // namespace gridlens::ui
