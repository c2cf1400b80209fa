// Elements without a thread, and threads without an element.

#include <fmt/format.h>

#include <algorithm>

#include "analysis/causes.hpp"
#include "analysis/checks.hpp"
#include "analysis/words.hpp"

namespace gridlens::analysis {
namespace {

using ptx::SiteKind;

ElementSet unwrittenElements(const ArrayTrace& array) {
  const auto owners = array.written == 0 ? std::span<const uint32_t>{} : array.lowest->as<uint32_t>();
  const auto total = static_cast<int64_t>(array.elements());
  const int64_t pitch = array.shape.padding == 0 ? total : array.shape.size.x;
  std::vector<ElementSet::Chunk> chunks;
  for (int64_t row = 0; row < total; row += pitch) {
    const int64_t end = std::min(total, row + pitch - array.shape.padding);
    for (int64_t element = row; element < end;) {
      ElementSet::Chunk chunk{element >> 5, 0};
      for (const int64_t stop = std::min(end, (chunk.index + 1) * 32); element < stop; ++element)
        chunk.bits |= static_cast<uint32_t>(owners.empty() || owners[element] == 0) << (element & 31);
      if (chunk.bits != 0) chunks.push_back(chunk);
    }
  }
  return ElementSet(std::move(chunks));
}

bool isOutput(const Evidence& evidence, int index) {
  const ArrayTrace& array = evidence.array(index);
  return array.mayBeWritten && !array.read && array.readOutside.empty() &&
         evidence.sitesReaching(index, {SiteKind::Atomic}).empty();
}

bool isExpected(const Evidence& evidence, const Finding& finding) {
  const auto expected = std::ranges::find(evidence.context.expected, finding.array, &Expected::array);
  if (expected == evidence.context.expected.end()) return false;
  bool covered = expected->judged.empty();
  if (!covered) finding.elements.forEach([&](int64_t element) { covered = covered || expected->covers(element); });
  return covered;
}

bool blameOtherFault(const Evidence& evidence, Finding& finding) {
  if (evidence.has(FaultKind::Assertion))
    return blame(finding, Cause::OtherFault, "Threads that were stopped by the assertion wrote nothing.");
  return evidence.faultsOf(FaultKind::Misaligned).contains(finding.array) &&
         blame(finding, Cause::OtherFault, "The misaligned writes were not performed.");
}

Finding describeUnwritten(const Evidence& evidence, int index, ElementSet elements) {
  const ArrayTrace& array = evidence.array(index);
  Finding finding = evidence.finding(FindingKind::Unwritten, index, evidence.sitesReaching(index, {SiteKind::Store}));
  finding.severity = Severity::Warning;
  finding.elements = std::move(elements);
  const uint64_t count = finding.elements.size();
  const uint64_t total = array.elements() - array.elements() / std::max(array.shape.size.x, 1U) * array.shape.padding;
  finding.title = count == total ? fmt::format("Nothing is written to {}", arrayName(array))
                                 : fmt::format("{} of the {} elements of {} {} never written", count, total,
                                               arrayName(array), verb(count, "is", "are"));
  explain(finding, fmt::format("No thread writes {}.", elementsText(array, finding.elements)));
  if (!blameOtherFault(evidence, finding) && !blameIndex(evidence, finding) && !blameUnreadAxis(evidence, finding))
    blameShortGrid(evidence, finding);
  return finding;
}

}  // namespace

Finding unwrittenFinding(const Launch& launch, const Trace& trace, int array, ElementSet elements) {
  const Context context;
  return describeUnwritten(Evidence(launch, trace, context), array, std::move(elements));
}

void checkUnwritten(const Evidence& evidence, Findings& findings) {
  if (!evidence.context.judgeUnwritten) return;
  for (int index = 0; index < std::ssize(evidence.launch.buffers); ++index) {
    const ArrayTrace& array = evidence.array(index);
    if (array.written == array.elements() || !isOutput(evidence, index)) continue;
    ElementSet elements = unwrittenElements(array);
    if (elements.empty()) continue;
    Finding finding = describeUnwritten(evidence, index, std::move(elements));
    if (isExpected(evidence, finding)) finding.severity = Severity::Error;
    if (evidence.sizeGuessed(index)) noteGuessedSize(finding);
    findings.push_back(std::move(finding));
  }
}

// A ragged edge always leaves a few threads over, so it takes a whole block or most of the launch to be worth a note.
void checkIdleThreads(const Evidence& evidence, Findings& findings) {
  const Launch& launch = evidence.launch;
  const int index = findings.empty() ? evidence.mainOutput() : -1;
  if (index < 0) return;
  const Dim3 needed = evidence.layoutOf(index)->needed();
  const Dim3 grid = gridCovering(needed, launch.block);
  const uint64_t threads = launch.grid.count() * launch.block.count();
  const bool spareBlocks = grid.count() < launch.grid.count();
  // Threads that write nothing may still be doing their share of a sum.
  const bool cooperate = evidence.kernel.has(SiteKind::Barrier) || evidence.kernel.has(SiteKind::WarpSync);
  if (!spareBlocks && (cooperate || threads <= 2 * needed.count())) return;

  const uint64_t idle = std::ranges::count(evidence.trace.threads->as<uint8_t>(), 0);
  if (idle == 0 || idle + needed.count() != threads) return;
  Finding finding = evidence.finding(FindingKind::IdleThreads, index, evidence.sitesReaching(index, {SiteKind::Store}));
  finding.severity = Severity::Note;
  finding.title = fmt::format("{} of the {} threads write nothing", idle, threads);
  explain(finding, fmt::format("The launch has {} threads, and {} needs {}. That is safe, but wasteful:",
                               sizeText(reachOf(launch)), finding.buffer, sizeText(needed)));
  explain(finding, spareBlocks ? fmt::format("a grid of {} is enough.", sizeText(grid)) : "a smaller block would do.");
  if (spareBlocks) finding.remedy.grid = grid;
  findings.push_back(std::move(finding));
}

}  // namespace gridlens::analysis
