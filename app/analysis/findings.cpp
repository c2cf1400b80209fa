#include "analysis/findings.hpp"

#include <algorithm>

#include "analysis/checks.hpp"

namespace gridlens::analysis {

std::vector<Finding> findingsOf(const Launch& launch, const Trace& trace, const Context& context) {
  const Evidence evidence(launch, trace, context);
  Findings findings;
  if (!trace.rejections.empty()) {
    checkLaunch(evidence, findings);
  } else if (trace.stopped) {
    checkLoops(evidence, findings);  // How far the rest had come is luck.
  } else {
    for (const auto check : {checkPointers, checkBarriers, checkAssertions, checkBounds, checkAlignment, checkRaces,
                             checkInitialisation, checkUnwritten, checkValues, checkIdleThreads})
      check(evidence, findings);
  }
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  return findings;
}

bool isClean(const std::vector<Finding>& findings) {
  return std::ranges::all_of(findings, [](const Finding& finding) { return finding.severity == Severity::Note; });
}

}  // namespace gridlens::analysis
