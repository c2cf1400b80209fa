#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/pipeline.hpp"

namespace gridlens::pipeline {

// What a launch cannot show, a sentence each: a single block, a size that divides evenly, values unchecked.
std::vector<std::string> untestedBy(const Run& run, bool valuesChecked);

// The same kernel and block at another size.
struct Trial {
  std::string description;  // "n = 70, in 3 blocks"
  Run run;
  Report report;
};

// Runs several blocks at a size that the block does not divide. Nothing if there is no size that we can change.
std::optional<Trial> tryRaggedSize(Pipeline& pipeline, const Run& run, const RunOptions& options = {});

}  // namespace gridlens::pipeline
