#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/checks.hpp"
#include "analysis/words.hpp"

namespace gridlens::analysis {
namespace {

using ptx::SiteKind;

// The line reads the element only to add to it.
bool blameNeverCleared(const Evidence& evidence, const Fault& first, Finding& finding) {
  const auto stores = evidence.sitesReaching(finding.array, {SiteKind::Store, SiteKind::Atomic});
  const auto onLine = [&](int site) { return evidence.lineOf(site) == evidence.lineOf(first.site); };
  if (stores.empty() || !std::ranges::all_of(stores, onLine)) return false;
  return blame(finding, Cause::NeverCleared,
               fmt::format("Line {} builds on what is already in {}, and nothing cleared it. Fresh memory is often "
                           "zero, but only by luck.",
                           evidence.lineOf(first.site), finding.buffer));
}

bool blamePartlyFilled(const Evidence& evidence, const Fault& first, Finding& finding) {
  const ArrayTrace& array = evidence.array(finding.array);
  const auto stores = evidence.sitesReaching(finding.array, {SiteKind::Store});
  const uint64_t threads = evidence.launch.block.count();
  if (array.space != ptx::Space::Shared || stores.empty() || finding.elements.first() == 0) return false;
  finding.remedy.line = evidence.lineOf(stores.front());
  const bool firstBlockIsFine = first.lowestThread >= threads;
  if (firstBlockIsFine || (array.shape.rank == 1 && std::cmp_less(finding.elements.last(), threads)))
    return blame(finding, Cause::SharedPartlyFilled,
                 fmt::format("Some threads of that block return or skip line {} and leave their part of {} unfilled, "
                             "but it is still read. Let them store a neutral value, such as 0.",
                             finding.remedy.line, finding.buffer));
  return threads < array.elements() &&
         blame(finding, Cause::SharedPartlyFilled,
               fmt::format("{} is {}, and the block's {} threads fill only part of it on line {}.", finding.buffer,
                           declarationText(array), sizeText(evidence.launch.block), finding.remedy.line));
}

std::string startingState(ptx::Space space) {
  if (space == ptx::Space::Shared) return "Shared memory starts with whatever an earlier block left in it.";
  if (space == ptx::Space::Local) return "A local array starts with arbitrary contents.";
  return "Memory from cudaMalloc holds arbitrary bytes until something is copied or written to it.";
}

Finding unsetMemory(const Evidence& evidence, int index, const Faults& faults) {
  const ArrayTrace& array = evidence.array(index);
  Finding finding = evidence.finding(FindingKind::UninitializedRead, faults);
  finding.elements = array.readUninitialised;
  const uint64_t count = finding.elements.size();
  finding.title = fmt::format("{} of {} {} read before anything is written there", counted(count, "element"),
                              arrayName(array), verb(count, "is", "are"));
  explain(finding, fmt::format("The {} {}, on {}.", verb(count, "element is", "elements are"),
                               elementsText(array, finding.elements), linesText(finding.lines)));
  const Fault& first = faults.front();
  if (!array.raced.empty()) {  // Then which read came too early is luck.
    finding.thread.reset();
    return finding;
  }
  explain(finding, fmt::format("The first reader is {}, at {}.", threadText(evidence.launch, first.lowestThread),
                               elementText(array, first.element)));
  if (!blameNeverCleared(evidence, first, finding) && !blamePartlyFilled(evidence, first, finding))
    explain(finding, startingState(array.space));
  return finding;
}

Finding unsetVariable(const Evidence& evidence, const std::string& name, const Faults& faults) {
  Finding finding = evidence.finding(FindingKind::UninitializedRead, faults);
  finding.space = ptx::Space::Local;
  finding.buffer = name;
  finding.title = fmt::format("{} is used on {} before it has a value", name.empty() ? "A variable" : name,
                              linesText(finding.lines));
  blame(finding, Cause::NeverCleared,
        fmt::format("The first to use it is {}. A local variable does not start at 0: give it a value where it is "
                    "declared.",
                    threadText(evidence.launch, *finding.thread)));
  return finding;
}

}  // namespace

void checkInitialisation(const Evidence& evidence, Findings& findings) {
  for (const auto& [index, faults] : evidence.faultsOf(FaultKind::UninitializedRead)) {
    if (index >= 0) {
      if (!evidence.array(index).readUninitialised.empty()) findings.push_back(unsetMemory(evidence, index, faults));
      continue;
    }
    std::map<std::string, Faults> byName;
    for (const Fault& fault : faults) byName[evidence.site(fault.site).name].push_back(fault);
    for (const auto& [name, some] : byName) findings.push_back(unsetVariable(evidence, name, some));
  }
}

}  // namespace gridlens::analysis
