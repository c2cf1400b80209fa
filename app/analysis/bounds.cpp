#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/causes.hpp"
#include "analysis/checks.hpp"
#include "analysis/words.hpp"

namespace gridlens::analysis {
namespace {

// The Trace marks threads for all arrays together, so they can be counted only where one array is at fault.
std::optional<uint64_t> threadsOutside(const Evidence& evidence, int array, bool writing) {
  for (const Fault& fault : evidence.trace.faults) {
    const bool refused = fault.kind == FaultKind::OutOfBounds || fault.kind == FaultKind::Misaligned ||
                         fault.kind == FaultKind::InvalidPointer;
    if (refused && evidence.stores(fault.site) == writing &&
        (fault.array != array || fault.kind != FaultKind::OutOfBounds))
      return std::nullopt;
  }
  const uint8_t bit = writing ? kThreadWroteOutside : kThreadReadOutside;
  return std::ranges::count_if(evidence.trace.threads->as<uint8_t>(),
                               [bit](uint8_t flags) { return (flags & bit) != 0; });
}

std::string titleOf(const Evidence& evidence, const Finding& finding, bool before, bool after) {
  const ArrayTrace& array = evidence.array(finding.array);
  const bool writing = !array.writtenOutside.empty();
  const std::string where =
      (before ? (after ? "outside " : "before the start of ") : "past the end of ") + arrayName(array);
  if (const auto threads = threadsOutside(evidence, finding.array, writing))
    return fmt::format("{} {}{} {}", counted(*threads, "thread"), writing ? "write" : "read", verb(*threads, "s", ""),
                       where);
  const uint64_t count = (writing ? array.writtenOutside : array.readOutside).size();
  return fmt::format("{} {} {} {}", counted(count, "element"), verb(count, "is", "are"), writing ? "written" : "read",
                     where);
}

void describe(const Evidence& evidence, const Faults& faults, Finding& finding) {
  const ArrayTrace& array = evidence.array(finding.array);
  uint64_t writes = 0;
  for (const Fault& fault : faults) writes += evidence.stores(fault.site) ? fault.count : 0;
  const uint64_t reads = totalCount(faults) - writes;
  std::vector<std::string> accesses;
  if (reads != 0) accesses.push_back(counted(reads, "read"));
  if (writes != 0) accesses.push_back(counted(writes, "write"));
  explain(finding,
          fmt::format("{} is {}, but {} on {} {} {}{}.", arrayName(array), declarationText(array), listed(accesses),
                      linesText(finding.lines), verb(reads + writes, "goes to", "go to"),
                      elementsText(array, finding.elements), evidence.trace.setsIncomplete ? ", and more" : ""));
  const Fault& first = faults.front();
  explain(finding, fmt::format("The first is {}, which {} {}.", threadText(evidence.launch, first.lowestThread),
                               evidence.stores(first.site) ? "writes" : "reads", elementText(array, first.element)));
}

bool blameDynamicSize(const Evidence& evidence, Finding& finding) {
  const ArrayTrace& array = evidence.array(finding.array);
  if (array.variable < 0 || !evidence.kernel.variables[array.variable].isDynamic) return false;
  const uint64_t elements = finding.elements.last() + 1;
  finding.remedy.sharedBytes = elements * array.type.bytes;
  if (array.bytes == elements) return false;  // Bytes for elements.
  return blame(finding, Cause::DynamicSharedSize,
               fmt::format("An extern __shared__ array gets its size from the third number in <<<…>>>. This launch {}, "
                           "and the kernel uses {} bytes.",
                           array.bytes == 0 ? "leaves it out" : "gives " + counted(array.bytes, "byte"),
                           *finding.remedy.sharedBytes));
}

bool blameBytesForElements(const Evidence& evidence, Finding& finding) {
  const ArrayTrace& array = evidence.array(finding.array);
  const int64_t size = array.type.bytes;
  const int64_t last = finding.elements.last();
  if (size == 1 || evidence.sizeGuessed(finding.array)) return false;
  if (std::cmp_equal(last + 1, array.bytes))
    return blame(finding, Cause::BytesForElements,
                 fmt::format("The kernel uses {0} elements and {1} has {0} bytes: its size looks like a count of "
                             "elements that was not multiplied by sizeof({2}).",
                             array.bytes, arrayName(array), array.type.name));
  const auto isMultiple = [size](int64_t element) { return element % size == 0; };
  if (std::cmp_not_equal(last + size, array.bytes) || finding.elements.size() < 2 ||
      !std::ranges::all_of(spreadOver(finding.elements, kMaxWatches), isMultiple))
    return false;
  return blame(finding, Cause::BytesForElements,
               fmt::format("Every such index is a multiple of {}: the index counts bytes, but a {} pointer already "
                           "steps by whole elements.",
                           size, array.type.name));
}

// Element i goes to thread i: the evidence is in the array itself, whatever the kernel writes.
bool blameSpareThreads(const Evidence& evidence, const Fault& first, Finding& finding) {
  const ArrayTrace& array = evidence.array(finding.array);
  const Dim3 reach = reachOf(evidence.launch);
  if (array.space == ptx::Space::Shared || reach.count() != reach.x || first.element != first.lowestThread)
    return false;
  const int64_t last = finding.elements.last();
  finding.remedy.line = std::ranges::min(finding.lines);
  finding.remedy.needed = Dim3{static_cast<uint32_t>(array.elements()), 1, 1};
  if (last + 1 == reach.x)
    return blame(finding, Cause::MissingGuard,
                 fmt::format("The launch has {} threads for {}, and no guard keeps the spare threads from line {}.",
                             reach.x, counted(array.elements(), "element"), finding.remedy.line));
  if (std::cmp_equal(last, array.elements()))
    return blame(finding, Cause::GuardOffByOne,
                 fmt::format("Exactly one thread too many gets through, so the guard looks off by one: the last valid "
                             "index is {}.",
                             last - 1));
  return blame(finding, Cause::Unknown,
               fmt::format("Indices up to {} get through, so either the guard's limit is too large or {} is too small.",
                           last, arrayName(array)));
}

bool blameLargeBlock(const Evidence& evidence, const Fault& first, Finding& finding) {
  const ArrayTrace& array = evidence.array(finding.array);
  const ThreadPlace place = placeOfThread(evidence.launch, first.lowestThread);
  if (array.space != ptx::Space::Shared || evidence.launch.block.count() <= array.elements() ||
      (place.inBlock < array.elements() && liesWithin(place.thread, array.shape.size)))
    return false;
  finding.remedy.block = array.shape.size;
  return blame(finding, Cause::BlockTooLarge,
               fmt::format("The block has {} threads, more than {} has room for.", sizeText(evidence.launch.block),
                           arrayName(array)));
}

void blameBounds(const Evidence& evidence, const Faults& faults, Finding& finding) {
  const Fault& first = faults.front();
  if (finding.elements.first() < 0) {
    const bool onlyAtEdge = first.highestThread + 1 < reachOf(evidence.launch).count();
    if (onlyAtEdge && first.element < 0 && first.element >= -int64_t{evidence.array(finding.array).shape.size.x} - 1)
      explain(finding, "A thread at the edge has no neighbour on that side: test for the edge first.");
    return;
  }
  std::vector<uint32_t> threads;
  for (const Fault& fault : faults) threads.insert(threads.end(), {fault.lowestThread, fault.highestThread});
  const bool isGlobal = finding.space != ptx::Space::Shared && finding.space != ptx::Space::Local;
  if (blameDynamicSize(evidence, finding) || blameBytesForElements(evidence, finding) ||
      blameLargeBlock(evidence, first, finding) || !isGlobal)
    return;
  if (blameIndex(evidence, finding) || blameSpareThreads(evidence, first, finding)) return;
  blameMissingGuard(evidence, finding, evidence.mainOutput(), threads);
}

}  // namespace

void checkBounds(const Evidence& evidence, Findings& findings) {
  Findings reads;
  for (auto& [index, faults] : evidence.faultsOf(FaultKind::OutOfBounds)) {
    const ArrayTrace& array = evidence.array(index);
    std::ranges::stable_partition(faults, [&](const Fault& fault) { return evidence.stores(fault.site); });
    Finding finding = evidence.finding(FindingKind::OutOfBounds, faults);
    finding.elements = array.writtenOutside.with(array.readOutside);
    if (finding.elements.empty()) finding.elements.append(faults.front().element);  // The sets were full.
    const bool before = finding.elements.first() < 0;
    finding.title = titleOf(evidence, finding, before, finding.elements.last() >= 0);
    describe(evidence, faults, finding);
    blameBounds(evidence, faults, finding);
    if (evidence.sizeGuessed(index) && !before) noteGuessedSize(finding);
    (evidence.stores(faults.front().site) ? findings : reads).push_back(std::move(finding));
  }
  findings.insert(findings.end(), reads.begin(), reads.end());
}

}  // namespace gridlens::analysis
