#include "pipeline/accesses.hpp"

#include <algorithm>

#include "analysis/findings.hpp"
#include "cpu/replay.hpp"

namespace gridlens::pipeline {

std::vector<analysis::AccessSummary> judgeAccesses(const Launch& launch, const Trace& trace, uint32_t block,
                                                   std::vector<Finding>& findings, const std::stop_token& stop) {
  if (!trace.rejections.empty() || trace.stopped) return {};
  analysis::AccessTally tally(launch);
  cpu::forEachRequest(launch, block, [&](auto lanes) { tally.add(lanes); }, stop);
  auto accesses = tally.summaries();
  if (analysis::isClean(findings))
    std::ranges::move(analysis::efficiencyNotes(launch, block, accesses), std::back_inserter(findings));
  return accesses;
}

}  // namespace gridlens::pipeline
