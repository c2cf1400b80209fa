#include "ui/program/captured.hpp"

#include "analysis/findings.hpp"

namespace gridlens::ui {

bool altersLaunch(const source::Settings& settings) {
  source::Settings restored = settings;
  restoreLaunch(restored);
  return restored != settings;
}

void restoreLaunch(source::Settings& settings) {
  settings = {.shapes = settings.shapes, .defines = settings.defines, .includeFolders = settings.includeFolders};
}

pipeline::Report reportOf(const Captured& captured, pipeline::Pipeline& pipeline, const pipeline::Run& run,
                          const RunOptions& options) {
  if (!altersLaunch(run.settings)) return {captured.findings, analysis::undefinedArrays(run.launch(), *run.trace)};
  pipeline::Report report = pipeline.diagnose(run, options);
  report.untested.clear();  // Captured buffers have only one size.
  return report;
}

}  // namespace gridlens::ui
