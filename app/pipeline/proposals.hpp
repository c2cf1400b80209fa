#pragma once

#include <string>
#include <vector>

#include "pipeline/pipeline.hpp"

namespace gridlens::pipeline {

// A change that might mend a finding. Nobody has run it.
struct Proposal {
  std::string title;
  std::string code;
  source::Settings settings;
  std::string text;  // The whole new source; empty if only the settings change.
};

// The likeliest first.
std::vector<Proposal> proposeSettings(const Run& run, const Finding& finding);
std::vector<Proposal> proposeEdits(const Run& run, const Finding& finding);

}  // namespace gridlens::pipeline
