#include "cli/checking.hpp"

#include <algorithm>
#include <condition_variable>

#include "analysis/layout.hpp"
#include "analysis/words.hpp"
#include "cli/terminal.hpp"

namespace gridlens::cli {
namespace {

// An option that would do nothing is a mistake that the user wants to hear of.
void requireSensible(const Launch& launch, const Options& options) {
  const Dim3 focus = options.view.focus;
  if (focus != Dim3{0, 0, 0} && !analysis::liesWithin(focus, launch.grid))
    fail("--focus: there is no block {},{},{} in a grid of {}", focus.x, focus.y, focus.z,
         analysis::sizeText(launch.grid));
  for (const int line : options.settings.skippedBarrierLines) {
    const auto isBarrier = [line](const ptx::Site& site) {
      return site.kind == ptx::SiteKind::Barrier && site.location.line == line;
    };
    if (std::ranges::none_of(launch.kernel->sites, isBarrier))
      fail("--skip-barrier: {} has no barrier on line {}", launch.kernel->name, line);
  }
}

}  // namespace

Deadline::Deadline(std::optional<double> seconds) {
  if (!seconds) return;
  timer_ = std::jthread([this, wait = std::chrono::duration<double>(*seconds)](const std::stop_token& finished) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, finished, wait, [] { return false; });
    expired_.request_stop();
  });
}

std::unique_ptr<pipeline::Pipeline> startPipeline(const Options& options) {
  auto started = std::make_unique<pipeline::Pipeline>(options.engine);
  if (!started->whyNotGpu().empty()) tell("using the CPU: " + started->whyNotGpu());
  return started;
}

Checked checkTarget(pipeline::Pipeline& pipeline, const std::string& target, const Options& options,
                    const Deadline& deadline) {
  RunOptions running = deadline.runOptions();
  running.countReads = options.view.colorMode == render::ColorMode::Reads;
  try {
    const source::KernelFilePtr file = source::openTarget(target);
    if (!options.programArguments.empty()) fail("{} is a file of kernels, which takes no arguments after --", target);
    const auto setup = pipeline.build(file, options.settings);
    requireSensible(*setup->launch, options);
    Checked checked{pipeline.trace(setup, options.settings, running)};
    checked.report = pipeline.diagnose(checked.run, running);
    const auto focus = static_cast<uint32_t>(setup->launch->grid.numberOf(options.view.focus));
    checked.report.accesses =
        pipeline::judgeAccesses(*setup->launch, *checked.run.trace, focus, checked.report.findings, running.stop);
    if (running.stop.stop_requested()) throw Cancelled();
    return checked;
  } catch (const Cancelled&) {
    fail("{} passed the timeout of {} s", target, options.timeout.value_or(0));
  }
}

}  // namespace gridlens::cli
