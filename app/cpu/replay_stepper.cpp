#include "cpu/replay_stepper.hpp"

#include <algorithm>

#include "cpu/fixed_registers.hpp"
#include "cpu/warp_ops.hpp"

namespace gridlens::cpu {
namespace {

using State = Group::State;
constexpr uint32_t kNotReady = ReplayedWarp::kNotReady;
constexpr uint64_t kTicksOfStep = 1000;  // The clock must read the same whenever a step is run again.

uint32_t lanesOf(const Group& group) { return ReplayedWarp::lanesOf(group); }

void findFront(ReplayedWarp& warp, uint32_t among = ~0U) {
  warp.front = kNotReady;
  for (const Group& group : warp.groups)
    if (group.state == State::Ready && (lanesOf(group) & among) != 0) warp.front = std::min(warp.front, group.pc);
}

// Takes out the lanes that are ready at the warp's front.
Group takeFront(ReplayedWarp& warp, uint32_t among) {
  Group taken{.pc = warp.front};
  for (Group& group : warp.groups) {
    if (group.state != State::Ready || group.pc != taken.pc || (lanesOf(group) & among) == 0) continue;
    taken.threads.warps[0] |= lanesOf(group) & among;
    group.threads.warps[0] &= ~among;
    taken.rounds = std::max(taken.rounds, group.rounds);
  }
  std::erase_if(warp.groups, [](const Group& group) { return lanesOf(group) == 0; });
  findFront(warp, among);
  return taken;
}

void park(ReplayedWarp& warp, const Group& group, State state) { warp.groups.emplace_back(group).state = state; }

uint32_t lanesWhereTrue(const Registers& registers, Slot predicate, uint32_t lanes) {
  if (registers.isUniform(predicate)) return (registers.get(predicate, 0) & 1) != 0 ? lanes : 0;
  uint32_t found = 0;
  forEachLane(lanes,
              [&](uint32_t lane) { found |= static_cast<uint32_t>(registers.get(predicate, lane) & 1) << lane; });
  return found;
}

void addOnce(std::vector<int>& list, int entry) {
  if (std::ranges::count(list, entry) == 0) list.push_back(entry);
}

}  // namespace

Stepper::Stepper(const Script& script, ReplayedBlock start, Schedule schedule, GlobalMemory global, Audience audience)
    : script_(script),
      block_(std::move(start)),
      schedule_(schedule),
      audience_(std::move(audience)),
      memory_(script, block_, global, audience_) {}

void Stepper::becomeBlock(uint32_t number) {
  for (ReplayedWarp& warp : block_.warps) setBlockIndex(script_.context(), number, warp.registers);
  block_.nextWarp = schedule_.order == WarpOrder::Falling ? block_.warps.size() - 1 : 0;
}

StepReport Stepper::step() {
  ReplayedWarp& warp = block_.warps[block_.nextWarp];
  turn_ = chooseLanes(warp);
  findFront(warp, turn_);
  line_ = script_.cues[warp.front];
  lowestPc_ = warp.front;
  report_ = {
      {.line = line_.line, .file = static_cast<uint16_t>(line_.file), .warp = static_cast<uint8_t>(block_.nextWarp)}};
  for (bool goesOn = true; goesOn && warp.front != kNotReady && belongsToStep(warp.front); findFront(warp, turn_))
    goesOn = runGroup(warp);
  findFront(warp);
  ++block_.position;
  if (!chooseWarp()) {
    line_ = {};
    block_.ended = !wake() || !chooseWarp();
  }
  return report_;
}

bool Stepper::belongsToStep(uint32_t pc) const {
  return script_.cues[pc].isGlue || script_.cues[pc].sharesLineWith(line_);
}

// False if the step ends.
bool Stepper::runGroup(ReplayedWarp& warp) {
  group_ = takeFront(warp, turn_);
  active_.set.warps[0] = lanesOf(group_);
  active_.dense = lanesOf(group_) == ~0U;
  active_.alone = warp.groups.empty();
  for (;;) {
    const Op& op = script_.program.ops[group_.pc];
    if ((group_.pc >= warp.front && op.startsSegment) || !belongsToStep(group_.pc)) {
      park(warp, group_, State::Ready);
      return true;
    }
    if (!script_.cues[group_.pc].isGlue) report_.step.lanes |= lanesOf(group_);
    if (const Next next = perform(op, warp); next != Next::GoOn) return next == Next::LetOthers;
  }
}

Stepper::Next Stepper::perform(const Op& op, ReplayedWarp& warp) {
  const uint32_t lanes = lanesOf(group_);
  const bool fromElsewhere = op.action == Action::Barrier || op.action == Action::Warp ||
                             op.action == Action::ActiveMask || op.action == Action::Clock;
  if (fromElsewhere && block_.followed) warp.flow.mix(op, lanes);
  switch (op.action) {
    case Action::Compute: compute(op, warp); break;
    case Action::Note: note(op, warp); break;
    case Action::Load:
    case Action::Store:
    case Action::Atomic:
      if (!memory_.execute(op, warp, lanes)) break;
      report_.step.accesses = true;
      if (!schedule_.byAccess) break;
      ++group_.pc;
      park(warp, group_, State::Ready);
      return Next::EndStep;
    case Action::Branch: return branch(op, warp);
    case Action::Exit:
      warp.alive.warps[0] &= ~lanes;
      report_.step.exits = true;
      return Next::LetOthers;
    case Action::Barrier:
      park(warp, group_, State::AtBarrier);
      report_.step.waits = true;
      return Next::LetOthers;
    case Action::Warp:
      park(warp, group_, State::AtWarpOp);
      meetInWarps(script_.context(), warp, false);
      report_.step.exchanges = true;
      return Next::LetOthers;
    case Action::ActiveMask:
      forEachLane(lanes, [&](uint32_t lane) { warp.registers.set(op.result, lane, lanes); });
      break;
    case Action::Clock: warp.registers.setUniform(op.result, block_.position * kTicksOfStep); break;
    case Action::Fault:
    case Action::Print:
    case Action::Fence: break;
  }
  ++group_.pc;
  return Next::GoOn;
}

void Stepper::compute(const Op& op, ReplayedWarp& warp) {
  if (block_.followed) {
    Carry carry = script_.cues[group_.pc].carry;
    const int fromMemory = warp.flow.compute(op, carry, lanesOf(group_), warp.registers);
    if (carry == Carry::Multiply && fromMemory == 1) carry = Carry::Other;  // Scaling is no product.
    if (fromMemory != 0) report_.work |= 1U << static_cast<int>(carry);
  }
  warp.registers.compute(op, active_);
}

void Stepper::note(const Op& op, ReplayedWarp& warp) {
  if (!block_.followed) return;
  const auto index = static_cast<int>(op.offset);
  WarpVariable& variable = warp.variables[index];
  bool changed = (lanesOf(group_) & ~variable.set) != 0;
  forEachLane(lanesOf(group_), [&](uint32_t lane) {
    const uint64_t bits = warp.registers.get(op.sources[0], lane);
    changed |= std::exchange(variable.bits[lane], bits) != bits;
  });
  variable.set |= lanesOf(group_);
  variable.setAt = block_.position;
  warp.flow.name(op.sources[0], lanesOf(group_), index);
  // A variable is also noted when it only moves to another register.
  if (audience_.events == nullptr || (!changed && script_.cues[group_.pc].isGlue && !report_.step.accesses)) return;
  addOnce(audience_.events->variables, index);
  if (warp.flow.carries(op.sources[0])) addOnce(audience_.events->fedVariables, index);
}

Stepper::Next Stepper::branch(const Op& op, ReplayedWarp& warp) {
  const uint32_t lanes = lanesOf(group_);
  const uint32_t taken =
      op.guard ? lanesWhereTrue(warp.registers, op.guard, lanes) ^ (op.guardNegated ? lanes : 0) : lanes;
  if (op.guard) report_.step.tests = true;
  ++group_.pc;
  if (taken == 0) return Next::GoOn;
  if (taken != lanes) {
    group_.threads.warps[0] = lanes & ~taken;
    park(warp, group_, State::Ready);
  }
  const bool repeats = op.target < group_.pc && op.target >= lowestPc_;
  lowestPc_ = std::min(lowestPc_, op.target);
  group_.threads.warps[0] = taken;
  group_.pc = op.target;
  if (script_.program.ops[op.target].action == Action::Exit) return perform(script_.program.ops[op.target], warp);
  const bool yields = op.site >= 0 && ++group_.rounds >= roundsOfTurn(script_.launch.kernel->sites[op.site]);
  if (yields) group_.rounds = 0;
  if (taken == lanes && !yields && !repeats) return Next::GoOn;
  park(warp, group_, yields ? State::Yielded : State::Ready);
  return repeats || yields ? Next::EndStep : Next::LetOthers;
}

// The first, or the last, part of the warp in which a lane is ready.
uint32_t Stepper::chooseLanes(const ReplayedWarp& warp) const {
  const uint32_t size = schedule_.together;
  if (size == 32) return ~0U;
  uint32_t ready = 0;
  for (const Group& group : warp.groups)
    if (group.state == State::Ready) ready |= lanesOf(group);
  const uint32_t lane = schedule_.order == WarpOrder::Falling ? 31 - std::countl_zero(ready) : std::countr_zero(ready);
  return ((1U << size) - 1) << (lane / size * size % 32);
}

// False if none is ready.
bool Stepper::chooseWarp() {
  const auto& warps = block_.warps;
  const auto firstWhere = [&](uint32_t from, auto wanted) {
    for (uint32_t i = from; i < warps.size(); ++i) {
      const uint32_t warp = schedule_.order == WarpOrder::Falling ? warps.size() - 1 - i : i;
      if (warps[warp].front == kNotReady || !wanted(script_.cues[warps[warp].front])) continue;
      block_.nextWarp = warp;
      return true;
    }
    return false;
  };
  if (schedule_.order != WarpOrder::Lockstep) return firstWhere(0, [](const Cue&) { return true; });
  report_.endsLine = !firstWhere(block_.nextWarp + 1, [&](const Cue& cue) { return cue.sharesLineWith(line_); });
  if (!report_.endsLine) return true;
  const uint32_t pc = std::ranges::min_element(warps, {}, &ReplayedWarp::front)->front;
  return pc != kNotReady && firstWhere(0, [&](const Cue& cue) { return cue.sharesLineWith(script_.cues[pc]); });
}

// For when no warp is ready. False if the block is done.
bool Stepper::wake() {
  if (std::ranges::all_of(block_.warps, [](const ReplayedWarp& warp) { return warp.groups.empty(); })) return false;
  bool woken = false;
  for (ReplayedWarp& warp : block_.warps) {
    woken |= meetInWarps(script_.context(), warp, false);
    for (Group& group : warp.groups) {
      if (group.state != State::Yielded) continue;
      group.state = State::Ready;
      woken = true;
    }
  }
  if (!woken)
    for (ReplayedWarp& warp : block_.warps) woken |= meetInWarps(script_.context(), warp, true);
  if (!woken) openBarrier();
  for (ReplayedWarp& warp : block_.warps) findFront(warp);
  return true;
}

// Every living thread waits at a barrier. They all go on, even if it is not the same one.
void Stepper::openBarrier() {
  const auto& ops = script_.program.ops;
  uint32_t count = 0, latest = 0, lowest = UINT32_MAX, highest = 0;
  for (const ReplayedWarp& warp : block_.warps) {
    latest = std::max(latest, std::ranges::max(warp.times));
    for (const Group& group : warp.groups) {
      lowest = std::min(lowest, group.pc);
      highest = std::max(highest, group.pc);
      if (ops[group.pc].result)
        count += std::popcount(lanesWhereTrue(warp.registers, ops[group.pc].sources[0], lanesOf(group)));
    }
  }
  report_.barrierLine = script_.cues[lowest].line;
  report_.divergent = lowest != highest;
  for (ReplayedWarp& warp : block_.warps) {
    std::ranges::fill(warp.times, warp.epoch = latest + 1);
    for (Group& group : warp.groups) {
      if (const Slot result = ops[group.pc++].result)
        forEachLane(lanesOf(group), [&](uint32_t lane) { warp.registers.set(result, lane, count); });
      group.state = State::Ready;
    }
  }
}

}  // namespace gridlens::cpu
