#include "cpu/warp_ops.hpp"

#include <algorithm>

namespace gridlens::cpu {
namespace {

// The lanes of one warp that wait at a warp operation, not always the same one.
class Meeting {
 public:
  Meeting(const LaunchContext& context, BlockState& block, uint32_t warp)
      : run_(context.run), block_(block), first_(warp * 32) {
    for (const Group& group : block.groups) {
      if (group.state != Group::State::AtWarpOp) continue;
      const Op& op = context.program.ops[group.pc];
      waiting_ |= group.threads.warps[warp];
      forEachLane(group.threads.warps[warp], [&](uint32_t lane) {
        ops_[lane] = &op;
        masks_[lane] = static_cast<uint32_t>(source(lane, op.sourceCount - 1));
        values_[lane] = source(lane, 0);
      });
    }
  }

  // Gives the lanes that went on.
  uint32_t hold(bool force) {
    uint32_t done = 0;
    for (uint32_t left = waiting_; left != 0;) {
      const uint32_t leader = std::countr_zero(left);
      const uint32_t wanted = masks_[leader] & block_.alive.warps[first_ / 32];
      const bool stray = (wanted >> leader & 1) == 0;  // Its mask leaves itself out.
      uint32_t party = 1U << leader;
      if (!stray)
        forEachLane(wanted & left, [&](uint32_t lane) {
          if (masks_[lane] == masks_[leader] && ops_[lane]->warp == ops_[leader]->warp) party |= 1U << lane;
        });
      left &= ~party;
      if (party != wanted && !force && !stray) continue;
      if (party != wanted)
        forEachLane(party, [&](uint32_t lane) {
          recordFault(run_, FaultKind::BarrierDivergence, ops_[lane]->site, block_.firstThread + first_ + lane);
        });
      perform(ops_[leader]->warp, party);
      done |= party;
    }
    return done;
  }

 private:
  uint64_t source(uint32_t lane, uint32_t index) const {
    return block_.registers.get(ops_[lane]->sources[index], first_ + lane);
  }

  void answer(uint32_t lane, uint64_t value, bool flag = false) {
    block_.registers.set(ops_[lane]->result, first_ + lane, value);
    if (ops_[lane]->secondResult) block_.registers.set(ops_[lane]->secondResult, first_ + lane, flag ? 1 : 0);
  }

  uint32_t lanesHolding(uint64_t value, uint32_t party) const {
    uint32_t found = 0;
    forEachLane(party, [&](uint32_t lane) { found |= values_[lane] == value ? 1U << lane : 0; });
    return found;
  }

  void shuffle(WarpAction mode, uint32_t lane, uint32_t party) {
    const auto by = static_cast<int>(source(lane, 1) & 31);
    const auto bounds = static_cast<int>(source(lane, 2) & 0x1f1f);
    const int own = static_cast<int>(lane);
    const int segment = bounds >> 8;
    const int limit = (own & segment) | (bounds & 31 & ~segment);
    int from = (own & segment) | (by & ~segment);
    if (mode == WarpAction::Up) from = own - by;
    if (mode == WarpAction::Down) from = own + by;
    if (mode == WarpAction::Butterfly) from = own ^ by;
    const bool inRange = mode == WarpAction::Up ? from >= limit : from <= limit;
    if (!inRange) from = own;
    answer(lane, (party >> from & 1) != 0 ? values_[from] : 0, inRange);  // What an absent lane gives is undefined.
  }

  void perform(WarpAction action, uint32_t party) {
    if (action == WarpAction::Sync) {
      uint32_t latest = 0;
      forEachLane(party, [&](uint32_t lane) { latest = std::max(latest, block_.times[first_ + lane]); });
      return forEachLane(party, [&](uint32_t lane) { block_.times[first_ + lane] = latest + 1; });
    }
    const uint32_t yes = action >= WarpAction::All ? party & ~lanesHolding(0, party) : 0;
    forEachLane(party, [&](uint32_t lane) {
      switch (action) {
        case WarpAction::All: return answer(lane, yes == party ? 1 : 0);
        case WarpAction::Any: return answer(lane, yes != 0 ? 1 : 0);
        case WarpAction::Uniform: return answer(lane, yes == 0 || yes == party ? 1 : 0);
        case WarpAction::Ballot: return answer(lane, yes);
        case WarpAction::MatchAny: return answer(lane, lanesHolding(values_[lane], party));
        case WarpAction::MatchAll: {
          const bool same = lanesHolding(values_[lane], party) == party;
          return answer(lane, same ? party : 0, same);
        }
        default: return shuffle(action, lane, party);
      }
    });
  }

  const RunState& run_;
  BlockState& block_;
  uint32_t first_;
  uint32_t waiting_ = 0;
  std::array<const Op*, 32> ops_{};
  std::array<uint32_t, 32> masks_{};
  std::array<uint64_t, 32> values_{};
};

}  // namespace

bool meetInWarps(const LaunchContext& context, BlockState& block, bool force) {
  ThreadSet waiting;
  for (const Group& group : block.groups)
    if (group.state == Group::State::AtWarpOp) waiting.add(group.threads);
  ThreadSet done;
  for (uint32_t warp = 0; warp < waiting.warps.size(); ++warp)
    if (waiting.warps[warp] != 0) done.warps[warp] = Meeting(context, block, warp).hold(force);
  if (done.empty()) return false;

  for (size_t index = 0, count = block.groups.size(); index < count; ++index) {
    if (block.groups[index].state != Group::State::AtWarpOp) continue;
    Group staying = block.groups[index];
    staying.threads.remove(done);
    if (staying.threads == block.groups[index].threads) continue;
    Group& going = block.groups[index];
    going.threads.remove(staying.threads);
    going.state = Group::State::Ready;
    ++going.pc;
    if (!staying.threads.empty()) block.groups.push_back(staying);
  }
  return true;
}

}  // namespace gridlens::cpu
