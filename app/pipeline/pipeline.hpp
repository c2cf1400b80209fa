#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "pipeline/accesses.hpp"
#include "pipeline/engine_choice.hpp"
#include "source/setup.hpp"

namespace gridlens::pipeline {

// A launch that has run: all that a picture needs. Cheap to copy.
struct Run {
  source::Settings settings;
  std::shared_ptr<const source::Setup> setup;
  std::shared_ptr<const Trace> trace;

  const Launch& launch() const { return *setup->launch; }
};

// What is wrong with a Run. Show Setup::brokenConstraints above the findings.
struct Report {
  std::vector<Finding> findings;      // Errors first.
  std::vector<int> undefinedArrays;   // Buffers whose values would be undefined on hardware.
  bool valuesChecked = false;         // They were compared with an expected result.
  std::vector<std::string> untested;  // If it is clean: a sentence for each thing that this launch cannot show.
  std::vector<analysis::AccessSummary> accesses;  // Of the focus block, where the caller asks judgeAccesses.
};

// From a kernel file to a Trace and its findings, in two stages so that the picture can be shown first.
// Use it on one thread at a time. Every call that takes RunOptions heeds their stop token and progress, and throws
// Cancelled, Error or source::CompileError.
class Pipeline {
 public:
  explicit Pipeline(EngineChoice choice) : chosen_(chooseEngine(choice)) {}

  Engine& engine() const { return *chosen_.engine; }
  const std::string& whyNotGpu() const { return chosen_.whyNotGpu; }

  std::shared_ptr<const source::Setup> build(const source::KernelFilePtr& file, const source::Settings& settings);
  Run trace(std::shared_ptr<const source::Setup> setup, const source::Settings& settings,
            const RunOptions& options = {});
  Run trace(const source::KernelFilePtr& file, const source::Settings& settings, const RunOptions& options = {}) {
    return trace(build(file, settings), settings, options);
  }

  // Runs the expectation, and the launch again where a race needs a closer look.
  Report diagnose(const Run& run, const RunOptions& options = {});

 private:
  struct Solution {
    std::shared_ptr<const Launch> launch;
    std::shared_ptr<const Trace> trace;
  };
  void solve(const source::Setup& setup, const RunOptions& options);

  ChosenEngine chosen_;
  source::Builder builder_;
  std::vector<Solution> solutions_;  // The launches that gave the latest expected values.
};

}  // namespace gridlens::pipeline
