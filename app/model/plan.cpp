#include "model/plan.hpp"

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "model/provenance.hpp"
#include "ptx/flow.hpp"

namespace gridlens {
namespace {

using ptx::SiteKind;

bool isAccess(const ptx::Site& site) {
  return site.kind == SiteKind::Load || site.kind == SiteKind::Store || site.kind == SiteKind::Atomic;
}

AccessForm formOf(const ptx::Site& site) {
  const bool reads = site.kind != SiteKind::Store && site.name != "exch";
  return AccessForm::of(site.bytes, site.wholeBytes, site.partOffset,
                        (reads ? AccessForm::kReads : 0) | (site.kind != SiteKind::Load ? AccessForm::kWrites : 0) |
                            (site.isAtomic ? AccessForm::kAtomic : 0));
}

void noteUse(Plan& plan, const SitePlan& site) {
  const AccessForm form = site.form;
  for (const int array : site.arrays) {
    ArrayPlan& use = plan.uses[array];
    use.granule = std::min(use.granule, form.bytes());
    use.mayLoad |= !form.writes();
    if (!form.writes() || plan.arrays[array].space == ptx::Space::Constant) continue;
    (form.isAtomic() ? use.mayAtomic : use.mayStore) = true;
    use.mayExchange |= form.isAtomic() && !form.reads();
    use.storesWholeElements &= site.array == array && form.bytes() == plan.arrays[array].type.bytes;
  }
}

// The access sites that can be reached from `start` without passing a barrier.
std::vector<int> phaseFrom(size_t start, const ptx::Code& code, const std::vector<size_t>& labels, const Plan& plan) {
  std::vector<int> sites;
  std::vector<bool> seen(code.instructions.size());
  for (std::vector<size_t> open{start}; !open.empty();) {
    size_t at = open.back();
    for (open.pop_back(); at < seen.size() && !seen[at]; ++at) {
      seen[at] = true;
      const ptx::Instruction& instruction = code.instructions[at];
      if (instruction.isAccess()) sites.push_back(instruction.site);
      if (instruction.isBranch()) open.push_back(labels[instruction.target()]);
      if (ptx::endsFlow(instruction) || (instruction.opcode.is("barrier") && !plan.sites[instruction.site].skipped))
        break;
    }
  }
  return sites;
}

// Loads need no race shadow in a phase where nothing writes their array, nor atomics where there are only atomics.
void findQuietSites(const ptx::Code& code, Plan& plan) {
  const auto labels = ptx::labelPositions(code);
  const auto useOf = [](AccessForm form) { return !form.reads() ? 3 : (form.isAtomic() ? 2 : 1); };
  std::vector<bool> mayRace(plan.sites.size());
  for (size_t at = 0; at < code.instructions.size(); ++at) {
    if (at != 0 && !code.instructions[at - 1].opcode.is("barrier")) continue;
    const auto sites = phaseFrom(at, code, labels, plan);
    std::vector<int> uses(plan.arrays.size());
    for (const int site : sites)
      for (const int array : plan.sites[site].arrays) uses[array] |= useOf(plan.sites[site].form);
    for (const int site : sites)
      for (const int array : plan.sites[site].arrays)
        if (uses[array] == 3) mayRace[site] = true;
  }
  for (size_t site = 0; site < plan.sites.size(); ++site)
    if (!mayRace[site]) plan.sites[site].form.word |= AccessForm::kQuiet;
}

}  // namespace

FaultKind faultAt(ptx::SiteKind kind) {
  if (kind == ptx::SiteKind::UnsetVariable) return FaultKind::UninitializedRead;
  return kind == ptx::SiteKind::TooDeep ? FaultKind::TooDeep : FaultKind::Assertion;
}

uint64_t argumentOf(const Launch& launch, const ptx::Instruction& instruction) {
  uint64_t value = 0;
  std::memcpy(&value, launch.arguments.data() + instruction.offset, ptx::bytesOf(instruction.opcode.type()));
  return value;
}

Plan planOf(const Launch& launch) {
  const ptx::Kernel& kernel = *launch.kernel;
  if (launch.arguments.size() < kernel.argumentBytes)
    fail("{} takes {} bytes of arguments and was given {}", kernel.name, kernel.argumentBytes, launch.arguments.size());
  if (kernel.variables.size() > kWindows - kBufferWindows)
    fail("{} uses {} arrays and strings of its own, past the limit of {}", kernel.name, kernel.variables.size(),
         kWindows - kBufferWindows);
  Plan plan{arraysOf(launch)};
  if (plan.arrays.size() > kMaxArrays)
    fail("the launch reaches {} arrays, past the limit of {}", plan.arrays.size(), kMaxArrays);
  plan.uses.resize(plan.arrays.size());
  plan.sites.resize(kernel.sites.size());
  plan.arrayOfVariable.resize(kernel.variables.size());
  for (int index = 0; index < std::ssize(plan.arrays); ++index)
    if (plan.arrays[index].variable >= 0) plan.arrayOfVariable[plan.arrays[index].variable] = index;

  findArraysOfSites(launch, plan);
  for (const ptx::Instruction& instruction : kernel.code.instructions) {
    if (instruction.site < 0) continue;
    const ptx::Site& site = kernel.sites[instruction.site];
    SitePlan& planned = plan.sites[instruction.site];
    planned.skipped =
        instruction.opcode == "barrier" && std::ranges::count(launch.skippedBarrierLines, site.location.line) != 0;
    if (!isAccess(site)) continue;
    planned.form = formOf(site);
    noteUse(plan, planned);
  }
  findQuietSites(kernel.code, plan);
  return plan;
}

}  // namespace gridlens
