// Findings about which threads run: the launch itself, loops, barriers and assertions.

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "analysis/checks.hpp"
#include "analysis/words.hpp"
#include "model/limits.hpp"

namespace gridlens::analysis {
namespace {

// A grid that looks like a block, and a block that nobody would choose.
bool looksSwapped(const Launch& launch) {
  Launch swapped = launch;
  std::swap(swapped.grid, swapped.block);
  const uint64_t threads = launch.block.count();
  return launch.grid.count() % 32 == 0 && (!std::has_single_bit(threads) || threads > 2 * kMaxBlockThreads) &&
         rejectionsOf(swapped).empty();
}

// Halves the longest sides until a block of the same proportions fits, and makes up for it in the grid.
void suggestSmallerBlock(Launch launch, Remedy& remedy) {
  constexpr uint64_t kComfortable = 256;
  while (launch.block.count() > kComfortable || launch.block.z > kMaxBlock.z) {
    int longest = 2;
    for (const int axis : {1, 0})
      if (launch.block[axis] > launch.block[longest]) longest = axis;
    launch.block[longest] -= launch.block[longest] / 2;
    launch.grid[longest] *= 2;
  }
  remedy.block = launch.block;
  remedy.grid = launch.grid;
}

void blameLaunch(const Launch& launch, Finding& finding) {
  if (launch.grid.count() == 0) {
    finding.remedy.grid = {std::max(launch.grid.x, 1U), std::max(launch.grid.y, 1U), std::max(launch.grid.z, 1U)};
    blame(finding, Cause::GridRoundedDown,
          "A grid of 0 usually comes from dividing a size by a larger block, which rounds down. Round up: (size + "
          "block - 1) / block.");
  } else if (launch.block.count() > kMaxBlockThreads && looksSwapped(launch)) {
    finding.remedy.grid = launch.block;
    finding.remedy.block = launch.grid;
    blame(finding, Cause::GridAndBlockSwapped,
          fmt::format("Grid and block look swapped: the number of blocks comes first, so this asks for {} blocks of {} "
                      "threads. {} blocks of {} threads would run.",
                      sizeText(launch.grid), sizeText(launch.block), sizeText(launch.block), sizeText(launch.grid)));
  } else if (launch.block.count() > kMaxBlockThreads) {
    suggestSmallerBlock(launch, finding.remedy);
    blame(finding, Cause::BlockTooLarge, "Use a smaller block and more of them.");
  }
}

Faults faultsAt(const Evidence& evidence, FaultKind kind, ptx::SiteKind siteKind) {
  Faults faults = evidence.faultsOf(kind)[-1];
  std::erase_if(faults,
                [&](const Fault& fault) { return fault.site < 0 || evidence.site(fault.site).kind != siteKind; });
  return faults;
}

void checkBlockBarriers(const Evidence& evidence, Findings& findings) {
  const Faults faults = faultsAt(evidence, FaultKind::BarrierDivergence, ptx::SiteKind::Barrier);
  if (faults.empty()) return;
  Finding finding = evidence.finding(FindingKind::BarrierDivergence, faults);
  finding.title = fmt::format("Threads of one block wait at different barriers, on {}", linesText(finding.lines));
  finding.remedy.line = std::ranges::min(finding.lines);
  explain(finding, fmt::format("The first is {}, on line {}.", threadText(evidence.launch, *finding.thread),
                               finding.lines.front()));
  blame(finding, Cause::BarrierInBranch,
        "Every thread of a block that has not returned must reach the same __syncthreads(), or a GPU may hang. Move "
        "it out of the if or loop that only some threads enter.");
  findings.push_back(std::move(finding));
}

void checkWarpBarriers(const Evidence& evidence, Findings& findings) {
  const Faults faults = faultsAt(evidence, FaultKind::BarrierDivergence, ptx::SiteKind::WarpSync);
  if (faults.empty()) return;
  Finding finding = evidence.finding(FindingKind::BarrierDivergence, faults);
  finding.title = fmt::format("A warp operation on {} waits for lanes that never come", linesText(finding.lines));
  explain(finding, fmt::format("The first to wait is {}. Every lane that the mask names must make the same call: move "
                               "it out of the branch, or name only the lanes that take the branch.",
                               threadText(evidence.launch, *finding.thread)));
  findings.push_back(std::move(finding));
}

}  // namespace

void checkLaunch(const Evidence& evidence, Findings& findings) {
  Finding finding = evidence.finding(FindingKind::InvalidLaunch, -1, {});
  finding.title = fmt::format("A GPU rejects this launch: {}", fmt::join(evidence.trace.rejections, "; and "));
  explain(finding, "No thread runs, and only cudaGetLastError() would tell.");
  blameLaunch(evidence.launch, finding);
  findings.push_back(std::move(finding));
}

void checkLoops(const Evidence& evidence, Findings& findings) {
  // Which thread drew last on the budget is luck, so none is named.
  std::vector<int> sites;
  for (const Fault& fault : evidence.trace.faults)
    if (fault.kind == FaultKind::EndlessLoop && fault.site >= 0) sites.push_back(fault.site);
  Finding finding = evidence.finding(FindingKind::EndlessLoop, -1, sites);
  finding.title = fmt::format("The loop on line {} does not seem to end", finding.lines.front());
  explain(finding, fmt::format("A block used up its loop budget of {} steps, so the launch was stopped and nothing "
                               "else was judged. Check that each round brings the loop's condition nearer to false. If "
                               "the loop is only long, raise the loop budget.",
                               evidence.launch.loopBudget));
  findings.push_back(std::move(finding));
}

void checkBarriers(const Evidence& evidence, Findings& findings) {
  checkBlockBarriers(evidence, findings);
  checkWarpBarriers(evidence, findings);
}

void checkAssertions(const Evidence& evidence, Findings& findings) {
  std::map<ptx::Location, Faults> byPlace;  // A helper that is called twice has two sites in one place.
  auto byArray = evidence.faultsOf(FaultKind::Assertion);
  for (const Fault& fault : byArray[-1]) byPlace[evidence.site(fault.site).location].push_back(fault);
  for (const auto& [place, faults] : byPlace) {
    Finding finding = evidence.finding(FindingKind::Assertion, faults);
    const std::string threads = counted(totalCount(faults), "thread");
    finding.title = evidence.site(faults.front().site).kind == ptx::SiteKind::Trap
                        ? fmt::format("The trap on line {} stops {}", place.line, threads)
                        : fmt::format("The assertion on line {} fails in {}", place.line, threads);
    explain(finding, fmt::format("The first is {}. On a GPU this ends the whole launch, and every later CUDA call "
                                 "fails.",
                                 threadText(evidence.launch, *finding.thread)));
    findings.push_back(std::move(finding));
  }
}

}  // namespace gridlens::analysis
