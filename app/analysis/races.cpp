#include <fmt/format.h>

#include <algorithm>

#include "analysis/causes.hpp"
#include "analysis/checks.hpp"
#include "analysis/race_pairs.hpp"
#include "analysis/words.hpp"

namespace gridlens::analysis {
namespace {

using ptx::SiteKind;
using Pairs = std::vector<RacePair>;

// Sites are numbered in the order of the code.
std::optional<int> siteBetween(const Evidence& evidence, int after, int before, SiteKind kind) {
  for (int site = after + 1; site < before; ++site)
    if (evidence.site(site).kind == kind) return site;
  return std::nullopt;
}

bool isFlag(const ptx::Site& site) { return site.kind == SiteKind::Atomic || site.isVolatile; }

// We do not follow fences. A store that is followed by one and then by a flag may be in order, and so may the flag.
bool fenceMayOrder(const Evidence& evidence, const RacePair& pair) {
  const auto& sites = evidence.kernel.sites;
  if (isFlag(sites[pair.writer.site]) && isFlag(sites[pair.other.site]) && !pair.updates)
    return evidence.kernel.has(SiteKind::Fence);
  // The block that draws the last ticket may then put the counter back.
  const auto [earlier, later] = std::minmax(pair.writer.site, pair.other.site);
  if (sites[earlier].kind == SiteKind::Atomic && sites[later].kind == SiteKind::Store &&
      siteBetween(evidence, 0, earlier, SiteKind::Fence))
    return true;
  const int store = evidence.stores(pair.other.site) ? std::min(pair.writer.site, pair.other.site) : pair.writer.site;
  const auto fence = siteBetween(evidence, store, static_cast<int>(sites.size()), SiteKind::Fence);
  return fence && std::any_of(sites.begin() + *fence, sites.end(),
                              [](const ptx::Site& site) { return isFlag(site) && site.kind != SiteKind::Load; });
}

// A plain look at a value before an atomic that decides afresh, as in the usual atomicCAS loop, can only be stale.
bool peeksBeforeAtomic(const Evidence& evidence, const RacePair& pair) {
  const ptx::Site& writer = evidence.site(pair.writer.site);
  return !evidence.stores(pair.other.site) && pair.other.site < pair.writer.site && writer.kind == SiteKind::Atomic &&
         (writer.name == "cas" || writer.name == "min" || writer.name == "max");
}

// Two writers say more than a writer and a reader, and a reader that comes after its writer more than one before.
const RacePair& clearestOf(const Evidence& evidence, const Pairs& pairs) {
  return *std::ranges::min_element(pairs, {}, [&](const RacePair& pair) {
    return std::pair(!evidence.stores(pair.other.site), pair.other.site < pair.writer.site);
  });
}

void describePair(const Evidence& evidence, const RacePair& pair, Finding& finding) {
  const Launch& launch = evidence.launch;
  const std::string element = elementText(evidence.array(finding.array), pair.element);
  const std::string writer = threadText(launch, pair.writer.thread);
  const std::string other = threadText(launch, pair.other.thread);
  const int line = evidence.lineOf(pair.writer.site);
  const int otherLine = evidence.lineOf(pair.other.site);
  if (evidence.stores(pair.other.site) && line == otherLine)
    explain(finding, fmt::format("{} is written on line {} by both {} and {}.", element, line, writer, other));
  else
    explain(finding,
            fmt::format("{} is written on line {} by {} and {} on line {} by {}, in no fixed order.", element, line,
                        writer, evidence.stores(pair.other.site) ? "written" : "read", otherLine, other));
}

bool blameSkippedBarrier(const Evidence& evidence, const RacePair& pair, Finding& finding) {
  const auto& skipped = evidence.launch.skippedBarrierLines;
  return !pair.acrossBlocks && !skipped.empty() &&
         blame(finding, Cause::SkippedBarrier, fmt::format("The barrier on {} is switched off.", linesText(skipped)));
}

bool blameUpdate(const Evidence& evidence, const RacePair& pair, Finding& finding) {
  if (!pair.updates) return false;
  finding.remedy.line = evidence.lineOf(pair.writer.site);
  return blame(finding, Cause::MissingAtomic,
               "Each reads the old value and writes back a new one, as += does, so updates are lost. That takes an "
               "atomic, such as atomicAdd.");
}

void blameMissingBarrier(const Evidence& evidence, const RacePair& pair, Finding& finding) {
  const int write = evidence.lineOf(pair.writer.site);
  const int read = evidence.lineOf(pair.other.site);
  const bool readsFirst = pair.other.site < pair.writer.site;
  const auto [early, late] = std::minmax(pair.writer.site, pair.other.site);
  const auto barrier = siteBetween(evidence, early, late, SiteKind::Barrier);
  const bool acrossRounds = barrier.has_value();
  if (barrier && !siteBetween(evidence, late, static_cast<int>(evidence.kernel.sites.size()), SiteKind::Loop))
    return explain(finding, fmt::format("The barrier on line {} does not hold back both of them: all threads of a "
                                        "block must reach it, so it cannot stand in a branch that only some take.",
                                        evidence.lineOf(*barrier)));
  finding.remedy.afterLine = readsFirst != acrossRounds ? read : write;
  finding.remedy.line = readsFirst != acrossRounds ? write : read;
  if (read == write)
    blame(finding, Cause::MissingBarrier,
          fmt::format("Line {} reads what other threads write on the same line. A __syncthreads() must stand between: "
                      "after each round if it is in a loop, or else between reading into a variable and writing.",
                      read));
  else if (readsFirst == acrossRounds)
    blame(finding, Cause::MissingBarrier,
          fmt::format("A __syncthreads() is missing after line {} and before {}line {}.", write,
                      acrossRounds ? "the next round reaches " : "", read));
  else
    blame(finding, Cause::MissingBarrierBeforeReuse,
          fmt::format("A fast thread can overwrite it while a slow one still needs it: a __syncthreads() is missing "
                      "after line {} and before {}line {}.",
                      read, acrossRounds ? "the next round reaches " : "", write));
  if (placeOfThread(evidence.launch, pair.writer.thread).warp() ==
      placeOfThread(evidence.launch, pair.other.thread).warp())
    explain(finding, "Even the lanes of one warp need not run in step.");
}

void blameWriters(const Evidence& evidence, const RacePair& pair, Finding& finding) {
  const std::array later{std::max(pair.writer.thread, pair.other.thread)};
  const std::array earlier{std::min(pair.writer.thread, pair.other.thread)};
  if (blameUnreadAxis(evidence, finding, pair.writer.thread, pair.other.thread) || blameIndex(evidence, finding))
    return;
  if (blameMissingGuard(evidence, finding, finding.array, earlier) ||
      blameMissingGuard(evidence, finding, finding.array, later)) {
    explain(finding, "Those past the end of a row land in the next one.");
  } else if (!blameUpdate(evidence, pair, finding) && !blameSkippedBarrier(evidence, pair, finding)) {
    explain(finding, finding.severity == Severity::Warning
                         ? "The result is the same in any order, but one thread would be enough."
                         : "Which value stays is undefined on a GPU.");
  }
}

void blameRace(const Evidence& evidence, const RacePair& pair, Finding& finding) {
  if (evidence.has(FaultKind::BarrierDivergence) && !pair.acrossBlocks) {
    blame(finding, Cause::OtherFault, "It may follow from the barrier that only some threads reach.");
  } else if (evidence.stores(pair.other.site)) {
    blameWriters(evidence, pair, finding);
  } else if (pair.acrossBlocks) {
    explain(finding,
            "Blocks run in any order, and __syncthreads() holds back only one block. Write to a second "
            "buffer, or read in a later launch.");
  } else if (!blameSkippedBarrier(evidence, pair, finding)) {
    blameMissingBarrier(evidence, pair, finding);
  }
}

std::string titleOf(const Evidence& evidence, const Finding& finding, const RacePair* pair) {
  const uint64_t count = finding.elements.size();
  const std::string elements = fmt::format("{} of {} {}", counted(count, "element"),
                                           arrayName(evidence.array(finding.array)), verb(count, "is", "are"));
  if (finding.severity == Severity::Warning) return elements + " given the same value by several threads";
  if (pair == nullptr) return elements + " used by several threads at once";
  if (pair->updates) return elements + " updated by several threads at once";
  return elements + (evidence.stores(pair->other.site) ? " written by several threads at once"
                                                       : " read by one thread while another writes");
}

Finding describeRace(const Evidence& evidence, int index) {
  const ArrayTrace& array = evidence.array(index);
  const Pairs pairs = findRacePairs(evidence, index, array.raced.empty() ? array.racedAlike : array.raced);
  const RacePair* clearest = pairs.empty() ? nullptr : &clearestOf(evidence, pairs);
  std::vector<int> sites = clearest != nullptr
                               ? std::vector{clearest->other.site}
                               : evidence.sitesReaching(index, {SiteKind::Store, SiteKind::Atomic, SiteKind::Load});
  for (const RacePair& pair : pairs) sites.insert(sites.end(), {pair.writer.site, pair.other.site});

  Finding finding = evidence.finding(FindingKind::Race, index, sites);
  finding.elements = array.raced.with(array.racedAlike);  // Where others differ, equal values are chance.
  if (array.raced.empty()) finding.severity = Severity::Warning;
  finding.title = titleOf(evidence, finding, clearest);
  if (const uint64_t count = finding.elements.size(); count > 1 && count < array.elements())
    explain(finding, fmt::format("They are {}.", elementsText(array, finding.elements)));
  if (clearest == nullptr) return finding;

  finding.thread = clearest->other.thread;
  describePair(evidence, *clearest, finding);
  if (std::ranges::all_of(pairs, [&](const RacePair& pair) { return fenceMayOrder(evidence, pair); })) {
    finding.severity = Severity::Note;
    explain(finding, "The kernel's fence and flag may order them; gridlens does not follow those.");
  } else if (std::ranges::all_of(pairs, [&](const RacePair& pair) { return peeksBeforeAtomic(evidence, pair); })) {
    finding.severity = Severity::Note;
    explain(finding, "That does no harm if the value read only decides what the atomic tries.");
  } else {
    blameRace(evidence, *clearest, finding);
  }
  return finding;
}

}  // namespace

void checkRaces(const Evidence& evidence, Findings& findings) {
  for (int index = 0; index < std::ssize(evidence.trace.arrays); ++index)
    if (!evidence.array(index).raced.empty() || !evidence.array(index).racedAlike.empty())
      findings.push_back(describeRace(evidence, index));
}

}  // namespace gridlens::analysis
