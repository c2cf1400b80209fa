#include "analysis/words.hpp"
#include "pipeline/proposals.hpp"

namespace gridlens::pipeline {

std::vector<Proposal> proposeSettings(const Run& run, const Finding& finding) {
  using analysis::sizeText;
  const Remedy& remedy = finding.remedy;
  std::vector<Proposal> proposals;
  const auto propose = [&](std::string title, const auto& change) {
    source::Settings settings = run.settings;
    change(settings);
    if (settings != run.settings) proposals.push_back({std::move(title), {}, std::move(settings)});
  };

  if (finding.cause == Cause::SkippedBarrier)
    propose("Switch the barriers back on", [](source::Settings& settings) { settings.skippedBarrierLines.clear(); });
  if (!run.setup->brokenConstraints.empty())
    propose("Go back to the kernel's own launch", [&](source::Settings& settings) {
      settings.block = settings.grid = std::nullopt;
      for (const source::Parameter& parameter : run.setup->parameters)
        if (parameter.isMacro) settings.values.erase(parameter.name);
    });
  if (remedy.sharedBytes)
    propose(fmt::format("Give the launch {} bytes of shared memory", *remedy.sharedBytes),
            [&](source::Settings& settings) { settings.sharedBytes = remedy.sharedBytes; });

  // A fitted grid follows the size, so it comes before one that is right for this size alone.
  const Dim3 block = remedy.block.value_or(run.launch().block);
  const bool newBlock = block != run.launch().block;
  const auto launchWith = [&](std::optional<Dim3> grid) {
    return [&, grid](source::Settings& settings) {
      if (newBlock) settings.block = block;
      settings.grid = grid;
    };
  };
  const std::string blocks = newBlock ? fmt::format(" of {} threads", sizeText(block)) : "";
  if (remedy.grid || remedy.block)
    propose(
        newBlock ? fmt::format("Use blocks{} and fit the grid to the output", blocks) : "Fit the grid to the output",
        launchWith(std::nullopt));
  if (remedy.grid)
    propose(fmt::format("Use a grid of {} blocks{}", sizeText(*remedy.grid), blocks), launchWith(remedy.grid));
  return proposals;
}

}  // namespace gridlens::pipeline
