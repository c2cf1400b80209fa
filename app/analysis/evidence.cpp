#include "analysis/evidence.hpp"

#include <algorithm>

namespace gridlens::analysis {

bool Evidence::has(FaultKind kind) const { return std::ranges::count(trace.faults, kind, &Fault::kind) != 0; }

std::map<int, Faults> Evidence::faultsOf(FaultKind kind) const {
  std::map<int, Faults> byArray;
  for (const Fault& fault : trace.faults)
    if (fault.kind == kind) byArray[fault.array].push_back(fault);
  for (auto& [index, faults] : byArray) std::ranges::stable_sort(faults, {}, &Fault::lowestThread);
  return byArray;
}

std::vector<int> Evidence::sitesReaching(int index, std::initializer_list<ptx::SiteKind> kinds) const {
  std::vector<int> sites;
  for (int candidate = 0; candidate < std::ssize(trace.arraysOfSite); ++candidate)
    if (std::ranges::count(kinds, site(candidate).kind) != 0 &&
        std::ranges::count(trace.arraysOfSite[candidate], index) != 0)
      sites.push_back(candidate);
  return sites;
}

const Layout* Evidence::layoutOf(int index) const {
  auto [known, isNew] = layouts_.try_emplace(index);
  if (isNew) known->second = inferLayout(launch, array(index));
  return known->second ? &*known->second : nullptr;
}

int Evidence::mainOutput() const {
  int best = -1;
  for (int index = 0; index < std::ssize(launch.buffers); ++index)
    if (layoutOf(index) != nullptr && (best < 0 || array(index).written > array(best).written)) best = index;
  return best;
}

Finding Evidence::finding(FindingKind kind, int index, const std::vector<int>& sites) const {
  Finding result{.kind = kind, .array = index};
  if (index >= 0) {
    result.space = array(index).space;
    result.buffer = array(index).name;
  }
  const ptx::Location first = sites.empty() ? kernel.location : site(sites.front()).location;
  if (first.file >= 0 && first.file < std::ssize(kernel.files)) result.file = kernel.files[first.file];
  result.lines = {first.line};
  for (const int other : sites)
    if (site(other).location.file == first.file && std::ranges::count(result.lines, lineOf(other)) == 0)
      result.lines.push_back(lineOf(other));
  return result;
}

Finding Evidence::finding(FindingKind kind, const Faults& faults) const {
  std::vector<int> sites;
  for (const Fault& fault : faults)
    if (fault.site >= 0) sites.push_back(fault.site);
  Finding result = finding(kind, faults.front().array, sites);
  result.thread = faults.front().lowestThread;
  return result;
}

void explain(Finding& finding, const std::string& sentence) {
  if (!finding.explanation.empty()) finding.explanation += ' ';
  finding.explanation += sentence;
}

bool blame(Finding& finding, Cause cause, const std::string& sentence) {
  finding.cause = cause;
  explain(finding, sentence);
  return true;
}

void noteGuessedSize(Finding& finding) {
  finding.severity = Severity::Note;
  explain(finding, "The size of " + finding.buffer + " is only a guess: give its shape to be sure.");
}

uint64_t totalCount(const Faults& faults) {
  uint64_t total = 0;
  for (const Fault& fault : faults) total += fault.count;
  return total;
}

}  // namespace gridlens::analysis
