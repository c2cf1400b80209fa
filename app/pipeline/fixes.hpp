#pragma once

#include <optional>
#include <string>

#include "pipeline/pipeline.hpp"

namespace gridlens::pipeline {

// A change that has been run and seen clean.
struct Fix {
  std::string title;               // "Add a guard before line 5"
  std::string code;                // What is new, for showing: "if (row >= n || col >= n) return;"
  source::Settings settings;       // To be used in place of the Run's.
  source::KernelFilePtr file;      // The edited text; null if only the settings change.
  int line = 0;                    // The first edited line, in the new text.
  bool holdsAtOtherSizes = false;  // It was also clean with several blocks and a ragged size.
};

// Tries what the findings suggest: another grid, a guard, a barrier, an atomic. Those that hold at other sizes win.
// It costs several compilations and launches, so show the findings first.
std::optional<Fix> findFix(Pipeline& pipeline, const Run& run, const Report& report, const RunOptions& options = {});

}  // namespace gridlens::pipeline
