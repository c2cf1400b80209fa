#pragma once

#include <string>
#include <vector>

#include "pipeline/pipeline.hpp"

namespace gridlens::ui {

struct Question {
  int array = 0;
  int64_t element = 0;
  Dim3 focus;  // Whose copy of a shared or local array is meant.
  bool operator==(const Question&) const = default;
};

// Who wrote one element, ready to show.
struct Inspection {
  struct Writer {
    uint32_t thread = 0;
    uint64_t writes = 0;
    std::vector<int> lines;
    std::string value;  // Of its last store; empty after an atomic.
  };

  Question question;
  pipeline::Run run;
  bool inside = false;
  std::string value;  // After the launch; empty for what has none.
  std::string before;
  std::vector<Writer> writers;
  bool moreWriters = false;  // There were too many to list.
  uint64_t reads = 0;
  std::string problem;
};

bool isIn(const ptx::Kernel& kernel, ptx::Location location, const std::string& path);

Inspection inspectionOf(Engine& engine, const pipeline::Run& run, const Question& question, RunOptions options);

}  // namespace gridlens::ui
