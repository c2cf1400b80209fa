#include "program/host_causes.hpp"

#include <fmt/format.h>

#include <cstring>

#include "analysis/evidence.hpp"
#include "analysis/words.hpp"
#include "program/host_text.hpp"

namespace gridlens::program {
namespace {

using analysis::counted;
using analysis::explain;

bool isAboutLaunch(const Finding& finding) {
  switch (finding.cause) {
    case Cause::GridRoundedDown:
    case Cause::GridTooSmall:
    case Cause::GridAndBlockSwapped:
    case Cause::BlockTooLarge:
    case Cause::AxisNeverRead:
    case Cause::DynamicSharedSize: return true;
    default: return finding.remedy.grid || finding.remedy.sharedBytes;
  }
}

// The line to change is often the one that works the number out.
void followToDefinition(State& state, const std::string& expression, const HostLine& use, Finding& finding) {
  const HostLine definition{use.file, definitionOf(expression, state.code.file(use.file)->text, use.line)};
  if (definition.line == 0) return;
  addLine(finding, definition);
  explain(finding, fmt::format("{} gets its value on {}.", expression, HostCode::lineText(definition, finding.file)));
}

void blameConfiguration(State& state, const Launch& launch, const HostLine& site, Finding& finding) {
  const std::vector<std::string> parts = configurationOn(state.code.textOn(site));
  const Remedy& remedy = finding.remedy;
  const size_t part = remedy.sharedBytes ? 2 : (remedy.block.value_or(launch.block) != launch.block ? 1 : 0);
  if (part < parts.size() && isAboutLaunch(finding) && finding.cause != Cause::GridAndBlockSwapped)
    followToDefinition(state, parts[part], site, finding);
}

std::optional<uint64_t> pointerArgument(const Launch& launch, const std::string& name) {
  for (const ptx::Parameter& parameter : launch.kernel->parameters)
    for (const ptx::Part& part : parameter.type.parts)
      if (uint64_t pointer = 0; part.pointee && parameter.name + part.name == name)
        return std::memcpy(&pointer, &launch.arguments[parameter.offset + part.offset], sizeof pointer), pointer;
  return std::nullopt;
}

void blameArgument(State& state, const Launch& launch, const HostLine& site, Finding& finding) {
  const auto pointer = pointerArgument(launch, finding.buffer);
  const std::string launchLine = HostCode::lineText(site, finding.file);
  addLine(finding, site, pointer.has_value());
  if (!pointer) {
    explain(finding,
            fmt::format("The pointer is not among the arguments of the launch on {}: copying a struct or an array to "
                        "the device does not copy what its pointers point to.",
                        launchLine));
  } else if (const Allocation* freed = state.memory.near(*pointer)) {
    explain(finding, fmt::format("The launch on {} passes a freed pointer as {}: {}", launchLine, finding.buffer,
                                 freedText(state, *freed, finding)));
  } else if (const Allocation* variable = state.modules.variableAt(*pointer)) {
    explain(finding,
            fmt::format("The launch on {} passes the host's placeholder for the device variable {}. Use it by name in "
                        "the kernel, or get its address with cudaGetSymbolAddress.",
                        launchLine, variable->variable));
  } else {
    const std::string_view what =
        *pointer == 0 ? "a null pointer"
                      : (state.link.isMapped(*pointer, 1) ? "host memory" : "a pointer that was never set");
    explain(finding, fmt::format("The launch on {} passes {} as {}: pass a pointer from cudaMalloc.", launchLine, what,
                                 finding.buffer));
  }
}

void blameAllocation(State& state, const Allocation& allocation, Finding& finding) {
  const bool isTooSmall = finding.kind == FindingKind::OutOfBounds;
  if (isTooSmall && finding.cause != Cause::Unknown && finding.cause != Cause::BytesForElements) return;
  const std::string origin = state.code.describe(allocation, finding.file);
  if (isTooSmall)
    explain(finding, fmt::format("On the host, {} has {}.", origin, counted(allocation.bytes, "byte")));
  else if (allocation.initialised.none())
    explain(finding, fmt::format("On the host, nothing fills {} before the launch{}.", origin,
                                 finding.cause == Cause::NeverCleared ? ": clear it with cudaMemset" : ""));
  else
    explain(finding,
            fmt::format("On the host, only part of {} is filled before the launch: check the size, which is in bytes.",
                        origin));
  if (!isTooSmall && allocation.filledAt && !allocation.initialised.none()) {
    const HostLine filling = state.code.lineOf(*allocation.filledAt);
    explain(finding, fmt::format("The call on {} fills {} of its {}.", HostCode::lineText(filling, finding.file),
                                 allocation.filledBytes, counted(allocation.bytes, "byte")));
    return addLine(finding, filling);
  }
  if (isTooSmall && finding.cause != Cause::BytesForElements) return;
  const HostLine line = state.code.lineOf(allocation.madeAt);
  addLine(finding, line, isTooSmall);
  if (isTooSmall) followToDefinition(state, allocatingCallOn(state.code.textOn(line)).size, line, finding);
}

}  // namespace

std::string freedText(State& state, const Allocation& allocation, Finding& finding) {
  const HostLine line = state.code.lineOf(*allocation.freedAt);
  addLine(finding, line);
  return fmt::format("{} was freed on {}.", state.code.describe(allocation, finding.file),
                     HostCode::lineText(line, finding.file));
}

void addHostCause(State& state, const Launch& launch, const HostLine& site, Finding& finding) {
  const bool isBuffer = finding.array >= 0 && finding.array < std::ssize(launch.buffers);
  const Allocation* allocation = isBuffer ? state.memory.live(launch.buffers[finding.array].address()) : nullptr;
  if (finding.kind == FindingKind::InvalidLaunch) {
    finding.file = site.file;
    finding.lines = {site.line};
    blameConfiguration(state, launch, site, finding);
  } else if (finding.kind == FindingKind::InvalidPointer && finding.array < 0) {
    blameArgument(state, launch, site, finding);
  } else if (isAboutLaunch(finding) || finding.kind == FindingKind::Unwritten) {
    addLine(finding, site, isAboutLaunch(finding));
    explain(finding, fmt::format("The launch is {} on {}.", analysis::launchText(launch),
                                 HostCode::lineText(site, finding.file)));
    blameConfiguration(state, launch, site, finding);
  } else if (allocation != nullptr && !allocation->isVariable &&
             (finding.kind == FindingKind::OutOfBounds || finding.kind == FindingKind::UninitializedRead)) {
    blameAllocation(state, *allocation, finding);
  }
}

std::optional<ProgramFinding> crashFinding(State& state, const protocol::Request& request) {
  const Allocation* allocation = state.memory.near(request.to.address);
  if (allocation == nullptr) return std::nullopt;
  const bool isPastIt = !allocation->freedAt && allocation->home != Home::Device;
  ProgramFinding finding =
      state.code.finding(isPastIt ? FindingKind::OutOfBounds : FindingKind::InvalidPointer, request.stack, allocation);
  const std::string origin = state.code.describe(*allocation, finding.file);
  if (allocation->freedAt) {
    finding.title = "Host code uses memory that was freed";
    explain(finding, "The program crashes here: " + freedText(state, *allocation, finding));
  } else if (isPastIt) {
    finding.title = "Host code reaches outside " + origin;
    explain(finding, fmt::format("It has {}, and the program crashes at byte {}.", counted(allocation->bytes, "byte"),
                                 static_cast<int64_t>(request.to.address - allocation->address())));
  } else {
    finding.title = "Host code uses a device pointer, and crashes";
    explain(
        finding,
        fmt::format(
            "Only kernels can read or write {}. Use a host array and cudaMemcpy, or allocate with cudaMallocManaged.",
            origin));
  }
  return finding;
}

}  // namespace gridlens::program
