#pragma once

#include <thread>

#include "cli/options.hpp"
#include "pipeline/pipeline.hpp"

namespace gridlens::cli {

// Asks the work to stop when its time is up.
class Deadline {
 public:
  explicit Deadline(std::optional<double> seconds);
  RunOptions runOptions() const { return {.stop = expired_.get_token()}; }

 private:
  std::stop_source expired_;
  std::jthread timer_;
};

// Says on stderr why the GPU is not used, where it is not.
std::unique_ptr<pipeline::Pipeline> startPipeline(const Options& options);

struct Checked {
  pipeline::Run run;
  pipeline::Report report;
};

// Throws Error, also when the deadline passes.
Checked checkTarget(pipeline::Pipeline& pipeline, const std::string& target, const Options& options,
                    const Deadline& deadline);

}  // namespace gridlens::cli
