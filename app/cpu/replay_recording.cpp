#include "cpu/replay_recording.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.hpp"

namespace gridlens::cpu {
namespace {

constexpr size_t kMostCheckpointBytes = size_t{192} << 20;
constexpr uint32_t kFirstInterval = 2048;  // Steps between checkpoints.
constexpr size_t kMostWrites = size_t{1} << 21;
constexpr size_t kMostTouches = size_t{1} << 22;
constexpr size_t kMostTaped = size_t{1} << 23;

bool has(uint32_t work, Carry carry) { return (work >> static_cast<int>(carry) & 1) != 0; }

std::string labelOf(const Phase& phase, uint32_t work, bool writesGlobal, bool isFirst) {
  const AccessCounts& counts = phase.counts;
  std::vector<std::string_view> words;
  if (counts.globalLoads != 0) words.emplace_back("load");
  if (has(work, Carry::Multiply))
    words.emplace_back("multiply");
  else if (has(work, Carry::Other))
    words.emplace_back("compute");
  else if (has(work, Carry::Add))
    words.emplace_back("add");
  if (writesGlobal) words.emplace_back("store");
  if (!words.empty()) return fmt::format("{}", fmt::join(words, ", "));
  if (counts.atomics != 0) return "update";
  if (counts.sharedStores != 0) return counts.sharedLoads != 0 ? "move" : "fill";
  if (counts.sharedLoads != 0) return "read";
  return phase.barrierLine == 0 ? "finish" : (isFirst ? "set up" : "wait");
}

AccessCounts operator-(const AccessCounts& a, const AccessCounts& b) {
  return {a.globalLoads - b.globalLoads, a.globalStores - b.globalStores, a.sharedLoads - b.sharedLoads,
          a.sharedStores - b.sharedStores, a.atomics - b.atomics};
}

class Recorder {
 public:
  Recorder(const Script& script, Schedule schedule, const Overlay& before)
      : script_(script),
        memory_(script, &before),
        result_{.schedule = schedule},
        stepper_(script, ReplayedBlock(script, true), schedule, {&memory_, &result_.tape},
                 {.requests = [this](auto lanes) { note(lanes); }, .writes = &result_.writes}) {
    result_.read.resize(script.plan.arrays.size());
    result_.written.resize(script.plan.arrays.size());
    result_.digests.resize(script.threads());
  }

  Recording run(uint32_t number, uint32_t mostSteps, const std::stop_token& stop) {
    stepper_.becomeBlock(number);
    const ReplayedBlock& block = stepper_.block();
    while (!block.ended && !result_.cut) {
      if (stop.stop_requested()) throw Cancelled();
      if (block.position % interval_ == 0) keepCheckpoint();
      StepReport report = stepper_.step();
      result_.cut = !block.ended && (block.position >= mostSteps || isFull());
      add(report, block.ended || result_.cut);
    }
    return std::move(result_);
  }

 private:
  bool isFull() const {
    return memory_.isFull() || result_.writes.size() > kMostWrites || touches_ > kMostTouches ||
           result_.tape.values.size() > kMostTaped;
  }

  // When they outgrow their room, every other one goes.
  void keepCheckpoint() {
    auto& checkpoints = result_.checkpoints;
    checkpoints.push_back(stepper_.block());
    if (checkpoints.size() * stepper_.block().bytes(script_) <= kMostCheckpointBytes) return;
    interval_ *= 2;
    std::erase_if(checkpoints, [&](const ReplayedBlock& one) { return one.position % interval_ != 0; });
  }

  void add(const StepReport& report, bool isLast) {
    Timeline& timeline = result_.timeline;
    timeline.steps.push_back(report.step);
    work_ |= report.work;
    acted_ |= report.step.accesses || report.step.waits || report.step.exchanges;
    const bool endsPhase = isLast || report.barrierLine != 0;
    if (report.endsLine || endsPhase) {
      timeline.lineEnds.push_back(timeline.end());
      if (std::exchange(acted_, false) || endsPhase) timeline.actionEnds.push_back(timeline.end());
    }
    if (endsPhase) endPhase(report);
  }

  void endPhase(const StepReport& report) {
    Timeline& timeline = result_.timeline;
    phase_.steps.end = timeline.end();
    phase_.barrierLine = report.barrierLine;
    phase_.divergent = report.divergent;
    phase_.counts = stepper_.block().counts - countsBefore_;
    phase_.label =
        labelOf(phase_, std::exchange(work_, 0), std::exchange(writesGlobal_, false), timeline.phases.empty());
    countsBefore_ = stepper_.block().counts;
    timeline.phases.push_back(std::exchange(phase_, {.steps = {timeline.end()}}));
  }

  void note(std::span<const ReplayAccess> lanes) {
    for (const ReplayAccess& access : lanes) {
      result_.races |= access.races;
      uint64_t& digest = result_.digests[access.thread];
      if (access.op != AccessOp::Atomic) digest = (std::rotl(digest, 23) ^ access.value) * 0x9e3779b97f4a7c15ULL;
      if (access.array < 0) continue;
      const bool writes = access.op != AccessOp::Load;
      if (script_.sharedIndex[access.array] >= 0) {
        if (writes && std::ranges::count(phase_.sharedWritten, access.array) == 0)
          phase_.sharedWritten.push_back(access.array);
        continue;
      }
      writesGlobal_ |= writes;
      if (access.refused) continue;
      if (access.op != AccessOp::Store) touch(access, false);
      if (writes) touch(access, true);
    }
  }

  void touch(const ReplayAccess& access, bool writes) {
    const ArrayState& array = script_.layout().arrays[access.array];
    const int64_t end = access.offset + script_.plan.sites[access.site].form.bytes();
    for (auto element = static_cast<uint32_t>(access.element); int64_t{element} * array.elementBytes < end; ++element) {
      uint64_t& bits = touched_[uint64_t(access.array * 2 + (writes ? 1 : 0)) << 32 | element / 64];
      if ((bits >> element % 64 & 1) != 0) continue;
      bits |= uint64_t{1} << element % 64;
      (writes ? result_.written : result_.read)[access.array].push_back({element, access.step, access.thread});
      ++touches_;
    }
  }

  const Script& script_;
  Overlay memory_;
  Recording result_;
  Stepper stepper_;
  uint32_t interval_ = kFirstInterval;
  std::unordered_map<uint64_t, uint64_t> touched_;  // A bit for each element.
  size_t touches_ = 0;
  bool acted_ = false;

  Phase phase_;
  AccessCounts countsBefore_;
  uint32_t work_ = 0;
  bool writesGlobal_ = false;
};

}  // namespace

Recording record(const Script& script, uint32_t block, Schedule schedule, const Overlay& before, uint32_t mostSteps,
                 const std::stop_token& stop) {
  return Recorder(script, schedule, before).run(block, mostSteps, stop);
}

bool runPlainly(const Script& script, const ReplayedBlock& start, uint32_t block, Overlay& memory, uint32_t mostSteps,
                const std::stop_token& stop, const RequestVisitor& visit) {
  Stepper stepper(script, start, {}, {&memory}, {visit});
  stepper.becomeBlock(block);
  while (!stepper.block().ended && stepper.block().position < mostSteps && !memory.isFull()) {
    if (stop.stop_requested()) throw Cancelled();
    stepper.step();
  }
  return stepper.block().ended;
}

}  // namespace gridlens::cpu
