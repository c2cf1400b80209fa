#include "pipeline/inspect.hpp"

namespace gridlens::pipeline {

ElementHistory historyOf(Engine& engine, const Launch& launch, Watch element, RunOptions options) {
  options.watches = {element};
  options.countReads = false;
  const Trace trace = engine.run(launch, options);
  const auto isRead = [&](int site) { return launch.kernel->sites[site].kind == ptx::SiteKind::Load; };

  ElementHistory history;
  for (const WatchedAccess& access : trace.watched)
    (isRead(access.site) ? history.reads : history.writes).push_back(access);
  for (const WatchSummary& summary : trace.watchSummaries)
    (isRead(summary.site) ? history.readCount : history.writeCount) += summary.count;
  return history;
}

}  // namespace gridlens::pipeline
