#include "course/measures.hpp"

#include <algorithm>
#include <map>

#include <set>

#include "model/number.hpp"
#include "pipeline/inspect.hpp"
#include "source/text.hpp"

namespace gridlens::course {
namespace {

using source::Number;

Reading one(auto number) { return {{static_cast<Number>(number)}}; }

Reading three(Dim3 value, double omitted) { return {{Number(value.x), Number(value.y), Number(value.z)}, omitted}; }

const ArrayTrace& arrayOf(const Outcome& outcome, std::string_view name) {
  return outcome.trace().arrays[arrayNamed(outcome.trace(), name)];
}

Reading faults(Outcome& outcome, const Arguments&) {
  return one(std::ranges::count_if(outcome.report().findings,
                                   [](const Finding& finding) { return finding.severity != Severity::Note; }));
}

std::vector<Finding> findingsOfKind(const Outcome& outcome, std::string_view kind) {
  std::vector<std::string> kinds;
  for (int i = 0; i <= static_cast<int>(FindingKind::IdleThreads); ++i)
    kinds.emplace_back(nameOf(static_cast<FindingKind>(i)));
  if (std::ranges::count(kinds, kind) == 0)
    fail("there is no kind of finding \"{}\"; there are {}", kind, source::listed(kinds));
  std::vector<Finding> found = outcome.report().findings;
  std::erase_if(found, [&](const Finding& finding) { return nameOf(finding.kind) != kind; });
  return found;
}

Reading elements(Outcome& outcome, const Arguments& arguments) {
  const int array = arrayNamed(outcome.trace(), arguments[1]);
  ElementSet all;
  for (const Finding& finding : findingsOfKind(outcome, arguments[0]))
    if (finding.array == array) all = all.with(finding.elements);
  return one(all.size());
}

Reading idle(Outcome& outcome, const Arguments&) {
  if (!outcome.trace().threads) fail("nothing ran");
  const uint64_t threads = outcome.launch().grid.count() * outcome.launch().block.count();
  return one(std::ranges::count_if(outcome.trace().threads->as<uint8_t>().first(threads),
                                   [](uint8_t bits) { return (bits & (kThreadWrote | kThreadWroteOutside)) == 0; }));
}

Reading numberIn(const ArrayInfo& array, const std::byte* element) {
  if (array.type.parts.size() != 1) fail("an element of {} is not one number", array.name);
  const ptx::Type type = array.type.parts[0].type;
  Reading reading = one(exactNumberAt(type, element));
  if (bytesOf(type) == 2) reading.tolerance = type == ptx::Type::Bf16 ? 0x1p-8 : 0x1p-11;
  return reading;
}

Reading numberOf(const ArrayTrace& array, int64_t element) {
  return numberIn(array, &array.values->host()[element * array.type.bytes]);
}

Reading value(Outcome& outcome, const Arguments& arguments) {
  const render::Cell cell = cellNamed(outcome.trace(), arguments[0]);
  return numberOf(outcome.trace().arrays[cell.array], cell.element);
}

Reading expected(Outcome& outcome, const Arguments& arguments) {
  const render::Cell cell = cellNamed(outcome.trace(), arguments[0]);
  return numberOf(outcome.expected(cell.array), cell.element);
}

Reading playedNumber(Outcome& outcome, ReplayCell cell) {
  const Replay& replay = outcome.replay();
  return numberIn(replay.arrays[cell.array], replay.globalValue(cell, replay.timeline.end()).data());
}

Reading played(Outcome& outcome, const Arguments& arguments) {
  const render::Cell cell = cellNamed(outcome.trace(), arguments[0]);
  return playedNumber(outcome, {cell.array, static_cast<uint32_t>(cell.element)});
}

Reading misplayed(Outcome& outcome, const Arguments& arguments) {
  const int array = arrayNamed(outcome.trace(), arguments[0]);
  return one(std::ranges::count_if(outcome.replay().written[array], [&](const Touch& touch) {
    return playedNumber(outcome, {array, touch.element}).numbers !=
           numberOf(outcome.expected(array), touch.element).numbers;
  }));
}

ThreadPlace writerOf(const Outcome& outcome, const std::string& name) {
  const render::Cell cell = cellNamed(outcome.trace(), name);
  const auto writer = outcome.trace().arrays[cell.array].lowestWriter(cell.element);
  if (!writer) fail("no thread writes {}", name);
  return placeOfThread(outcome.launch(), *writer);
}

Reading writers(Outcome& outcome, const Arguments& arguments) {
  const render::Cell cell = cellNamed(outcome.trace(), arguments[0]);
  const auto history = pipeline::historyOf(outcome.engine(), outcome.launch(), {cell.array, cell.element});
  if (history.writeCount > history.writes.size()) fail("{} has too many writes to list", arguments[0]);
  std::set<uint32_t> threads;
  for (const WatchedAccess& write : history.writes) threads.insert(write.thread);
  return one(threads.size());
}

Reading reads(Outcome& outcome, const Arguments& arguments) {
  const Trace& trace = outcome.trace();
  const bool isCell = arguments[0].contains("[");
  const render::Cell cell = isCell ? cellNamed(trace, arguments[0]) : render::Cell{arrayNamed(trace, arguments[0])};
  const ArrayTrace& array = trace.arrays[cell.array];
  if (!array.values) fail("reads are counted only for buffers, and {} is none", array.name);
  uint64_t sum = 0;
  if (array.reads)
    for (const uint32_t count : array.reads->as<uint32_t>().subspan(cell.element, isCell ? 1 : array.elements()))
      sum += count;
  return one(sum);
}

template <bool kShared>
Reading worstRequest(Outcome& outcome, const Arguments& arguments) {
  const int array = arrayNamed(outcome.trace(), arguments[0]);
  uint32_t worst = 0;
  for (const analysis::AccessSummary& access : outcome.report().accesses)
    if (access.worst.array == array && access.worst.isShared == kShared &&
        analysis::nameOf(access.worst.op) == arguments[1])
      worst = std::max(worst, access.worst.figure());
  if (worst == 0)
    fail("the block makes no {} of {} in {} memory", arguments[1], arguments[0], kShared ? "shared" : "global");
  return one(worst);
}

Reading count(Outcome& outcome, const Arguments& arguments) {
  const AccessCounts counts = outcome.replay().stateAt(outcome.replay().timeline.end()).counts;
  const std::map<std::string_view, uint64_t> all{{"global loads", counts.globalLoads},
                                                 {"global stores", counts.globalStores},
                                                 {"shared loads", counts.sharedLoads},
                                                 {"shared stores", counts.sharedStores},
                                                 {"atomics", counts.atomics}};
  if (!all.contains(arguments[0]))
    fail("\"{}\" is not counted; write global loads, global stores, shared loads, shared stores or atomics",
         arguments[0]);
  return one(all.at(arguments[0]));
}

Reading barriers(Outcome& outcome, const Arguments&) {
  return one(std::ranges::count_if(outcome.replay().timeline.phases,
                                   [](const Phase& phase) { return phase.barrierLine != 0; }));
}

// How often a warp of the block stores to the array, with all its lanes or with only some.
template <bool kPartial>
Reading turns(Outcome& outcome, const Arguments& arguments) {
  const int array = arrayNamed(outcome.trace(), arguments[0]);
  const Replay& replay = outcome.replay();
  uint64_t found = 0;
  replay.forEachRequest({0, replay.timeline.end()}, [&](std::span<const ReplayAccess> lanes) {
    const size_t full = std::min(replay.threads() - lanes[0].thread / 32U * 32, 32U);
    if (lanes[0].array == array && lanes[0].op != AccessOp::Load && (!kPartial || lanes.size() < full)) ++found;
  });
  return one(found);
}

Reading argumentBytes(Outcome& outcome, const Arguments&) { return one(outcome.launch().arguments.size()); }

using A = const Arguments&;
constexpr Measure kMeasures[]{
    {"grid", [](Outcome& o, A) { return three(o.launch().grid, 1); }},
    {"block", [](Outcome& o, A) { return three(o.launch().block, 1); }},
    {"threads", [](Outcome& o, A) { return one(o.launch().grid.count() * o.launch().block.count()); }},
    {"warps", [](Outcome& o, A) { return one((o.launch().block.count() + 31) / 32); }},
    {"spare_lanes", [](Outcome& o, A) { return one((32 - o.launch().block.count() % 32) % 32); }},
    {"idle", idle},
    {"argument_bytes", argumentBytes},
    {"faults", faults},
    {"findings(KIND)", [](Outcome& o, A a) { return one(findingsOfKind(o, a[0]).size()); }},
    {"elements(KIND, ARRAY)", elements},
    {"size(ARRAY)", [](Outcome& o, A a) { return one(arrayOf(o, a[0]).elements()); }},
    {"written(BUFFER)", [](Outcome& o, A a) { return one(arrayOf(o, a[0]).written); }},
    {"value(CELL)", value},
    {"expected(CELL)", expected},
    {"writers(CELL)", writers},
    {"blockIdx(CELL)", [](Outcome& o, A a) { return three(writerOf(o, a[0]).block, 0); }},
    {"threadIdx(CELL)", [](Outcome& o, A a) { return three(writerOf(o, a[0]).thread, 0); }},
    {"warp(CELL)", [](Outcome& o, A a) { return one(writerOf(o, a[0]).warp()); }},
    {"reads(BUFFER or CELL)", reads},
    {"sectors(BUFFER, OP)", worstRequest<false>},
    {"ways(ARRAY, OP)", worstRequest<true>},
    {"count(WHAT)", count},
    {"barriers", barriers},
    {"turns(ARRAY)", turns<false>},
    {"partial_turns(ARRAY)", turns<true>},
    {"played(CELL)", played},
    {"misplayed(BUFFER)", misplayed}};

}  // namespace

std::span<const Measure> measures() { return kMeasures; }

}  // namespace gridlens::course
