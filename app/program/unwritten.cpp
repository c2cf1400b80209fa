#include "program/unwritten.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/evidence.hpp"
#include "analysis/words.hpp"
#include "base/error.hpp"
#include "program/host_causes.hpp"

namespace gridlens::program {
namespace {

void markWritten(Allocation& allocation, const ArrayTrace& array) {
  const auto mark = [&](uint64_t begin, uint64_t end) {
    for (ByteMask* mask : {&allocation.initialised, &allocation.use.written})
      mask->set(begin * array.type.bytes, std::min(end * array.type.bytes, array.bytes));
  };
  if (array.written == array.elements()) return mark(0, array.elements());
  if (array.written == 0 || (allocation.initialised.all() && allocation.use.written.all())) return;
  const auto owners = array.lowest->as<uint32_t>().first(array.elements());
  for (auto at = owners.begin(); at != owners.end();) {
    const auto first = std::find_if(at, owners.end(), [](uint32_t owner) { return owner != 0; });
    at = std::find(first, owners.end(), 0);
    mark(first - owners.begin(), at - owners.begin());
  }
}

// The elements that have an unset byte within the ranges, pitch padding aside.
ElementSet gapsOf(const Allocation& allocation, const ByteMask& mask, const Ranges& ranges, uint64_t each) {
  ElementSet elements;
  uint64_t next = 0;
  const uint64_t pitch = allocation.pitch != 0 ? allocation.pitch : allocation.bytes;
  const uint64_t width = allocation.pitch != 0 ? allocation.size.width : allocation.bytes;
  const auto add = [&](uint64_t begin, uint64_t end) {
    for (next = std::max(next, begin / each); next * each < end; ++next) elements.append(static_cast<int64_t>(next));
  };
  for (const auto& [begin, end] : ranges)
    for (uint64_t row = begin / pitch * pitch; row < end; row += pitch)
      mask.forEachGap(std::max(begin, row), std::min(end, row + width), add);
  return elements;
}

bool largerGridWrites(State& state, const Writer& writer, const Finding& finding) try {
  if (!finding.remedy.grid) return false;
  Launch larger = *writer.launch;
  larger.grid = *finding.remedy.grid;
  larger.block = finding.remedy.block.value_or(larger.block);
  const Trace trace = state.engine.run(larger, state.runOptions());
  const ArrayTrace& array = trace.arrays[writer.array];
  bool covers = trace.rejections.empty() && trace.faults.empty() && array.written != 0;
  const auto owners = covers ? array.lowest->as<uint32_t>() : std::span<const uint32_t>();
  finding.elements.forEach([&](int64_t element) { covers = covers && owners[element] != 0; });
  return covers;
} catch (const Error&) {
  return false;  // That grid is past our limits.
}

// The cause that was guessed has not held up.
void makeNote(Finding& finding) {
  finding.severity = Severity::Note;
  finding.cause = Cause::Unknown;
  finding.remedy = {};
  if (const size_t end = finding.explanation.find(". "); end != std::string::npos) finding.explanation.resize(end + 1);
}

void judgeKernels(State& state, Allocation& allocation, const Ranges& ranges, const protocol::Stack* copy) {
  const Writer writer = *allocation.use.writer;
  const uint64_t each = writer.launch->buffers[writer.array].type.bytes;
  ElementSet elements = gapsOf(allocation, allocation.initialised, ranges, each);
  const bool wasFilled = elements.empty();
  if (allocation.use.isRead && !wasFilled && copy == nullptr) return;
  if (wasFilled) elements = gapsOf(allocation, allocation.use.written, ranges, each);
  if (elements.empty()) return;

  ProgramFinding finding{analysis::unwrittenFinding(*writer.launch, *writer.trace, writer.array, std::move(elements)),
                         writer.row, writer.number};
  finding.severity = wasFilled ? Severity::Warning : Severity::Error;
  // Kernels use part of a buffer on purpose when it is a reduction's scratch space, or when the host fills the rest.
  const bool mayBeMeant = allocation.use.isRead || (wasFilled && !allocation.use.raced);
  if (allocation.use.isRead && wasFilled) {  // An update in place. Only a grid that falls short is worth a word.
    if (!largerGridWrites(state, writer, finding)) return;
    finding.severity = Severity::Note;
  } else if (mayBeMeant && !largerGridWrites(state, writer, finding)) {
    makeNote(finding);
  }
  addHostCause(state, *writer.launch, writer.site, finding);
  const std::string_view contents = wasFilled ? "what the host had put there" : "arbitrary bytes";
  analysis::explain(finding, copy == nullptr
                                 ? fmt::format("The host finds {} in their place.", contents)
                                 : fmt::format("The copy on {} brings back {}.",
                                               HostCode::lineText(state.code.lineOf(*copy), finding.file), contents));
  state.journal.add(std::move(finding));
}

void judgeCopy(State& state, const Allocation& allocation, const Ranges& ranges, const protocol::Stack& copy) {
  uint64_t bytes = 0;
  const bool isPadded = allocation.pitch != 0 && allocation.pitch != allocation.size.width;
  if (isPadded)
    bytes = gapsOf(allocation, allocation.initialised, ranges, 1).size();
  else
    for (const auto& [begin, end] : ranges)
      allocation.initialised.forEachGap(begin, end, [&](uint64_t from, uint64_t to) { bytes += to - from; });
  if (bytes == 0) return;
  ProgramFinding finding = state.code.finding(FindingKind::Unwritten, copy, &allocation);
  finding.title = fmt::format("The copy brings back {} that nothing has written", analysis::counted(bytes, "byte"));
  analysis::explain(
      finding,
      fmt::format(
          "No kernel, copy or memset has stored to {}{}. Is it the buffer that you meant, and is the kernel given it?",
          allocation.initialised.none() ? "" : "that part of ", state.code.describe(allocation, finding.file)));
  state.journal.add(std::move(finding));
}

}  // namespace

void noteKernelUse(Allocation& allocation, const Writer& launch) {
  const ArrayTrace& array = launch.trace->arrays[launch.array];
  KernelUse& use = allocation.use;
  markWritten(allocation, array);
  use.isRead |= array.read;
  use.raced |= !array.raced.empty() || !array.racedAlike.empty();
  if (!array.mayBeWritten) return;
  use.missedLaunch |= !launch.trace->rejections.empty() || launch.trace->stopped;
  for (size_t site = 0; site < launch.trace->arraysOfSite.size(); ++site)
    use.isRead |= launch.launch->kernel->sites[site].kind == ptx::SiteKind::Atomic &&
                  std::ranges::count(launch.trace->arraysOfSite[site], launch.array) != 0;
  if (array.written != 0 || !use.writer) use.writer = launch;
  use.elementBytes = array.type.bytes;
  if (use.written.all()) use.writer.reset();
}

void judgeUnwritten(State& state, Allocation& allocation, const Ranges& ranges, const protocol::Stack* copy) {
  if (allocation.use.missedLaunch) return;  // That has its own finding.
  if (allocation.use.writer)
    judgeKernels(state, allocation, ranges, copy);
  else if (copy != nullptr && !allocation.initialised.all())
    judgeCopy(state, allocation, ranges, *copy);
}

}  // namespace gridlens::program
