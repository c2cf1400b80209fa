#include "cpu/replay_flow.hpp"

#include <algorithm>

namespace gridlens::cpu {
namespace {

constexpr uint32_t kFollowedLocalWords = 256;
constexpr Lineage kNone;

uint32_t aged(uint32_t loads, uint32_t by) { return by < 32 ? loads << by : 0; }

// The variable of the side with more behind it wins: in `alpha * sum + beta * c` that is the sum.
void join(Lineage& into, const Lineage& other) {
  if (other.variable >= 0 && (into.variable < 0 || (other.loads & (other.loads - 1)) != 0))
    into.variable = other.variable;
  const uint32_t newest = std::max(into.newest, other.newest);
  into.loads = aged(into.loads, newest - into.newest) | aged(other.loads, newest - other.newest);
  into.newest = newest;
}

}  // namespace

DataFlow::DataFlow(const Script& script)
    : slots_(script.program.slots),
      local_(std::min(script.layout().localBytes / 4, kFollowedLocalWords)),
      recent_(size_t{32} * kRemembered) {
  for (const auto& constant : script.program.constants) slots_[constant.slot.index].constant = ~0U;
}

const Lineage& DataFlow::lineageOf(Slot slot, uint32_t lane) const {
  return carries(slot) ? slots_[slot.index].lanes[lane] : kNone;
}

void DataFlow::put(Slot slot, uint32_t lane, const Lineage& lineage, bool isConstant) {
  Held& held = slots_[slot.index];
  if (held.lanes.empty()) held.lanes.resize(32);
  held.lanes[lane] = lineage;
  held.constant = (held.constant & ~(1U << lane)) | uint32_t{isConstant} << lane;
}

void DataFlow::select(const Op& op, uint32_t lanes, const Registers& registers) {
  const bool carried = carries(op.sources[0]) || carries(op.sources[1]) || (carries(op.result) && !op.isTemporary);
  slots_[op.result.index].lanes.resize(32);
  forEachLane(lanes, [&](uint32_t lane) {
    const Slot chosen = op.sources[(registers.get(op.sources[2], lane) & 1) != 0 ? 0 : 1];
    put(op.result, lane, lineageOf(chosen, lane), isConstant(chosen, lane));
  });
  if (!carried) slots_[op.result.index].lanes.clear();
}

int DataFlow::compute(const Op& op, Carry carry, uint32_t lanes, const Registers& registers) {
  if (carry == Carry::Select) {
    select(op, lanes, registers);
    return 0;
  }
  std::array<const Lineage*, 4> carried{};
  int count = 0, factors = 0;
  uint32_t constant = lanes;
  for (uint32_t i = 0; i < op.sourceCount; ++i) {
    const Held& source = slots_[op.sources[i].index];
    constant &= source.constant;
    if (!source.lanes.empty()) carried[count++] = source.lanes.data();
    if (i < 2) factors = count;
  }
  Held& result = slots_[op.result.index];
  result.constant = (result.constant & ~lanes) | constant;
  if (count == 0 && (op.isTemporary || lanes == ~0U)) result.lanes.clear();
  if (count == 0 && result.lanes.empty()) return 0;
  result.lanes.resize(32);
  forEachLane(lanes, [&](uint32_t lane) {
    Lineage lineage = count != 0 ? carried[0][lane] : kNone;
    if (carry != Carry::Copy) {
      lineage.copyOf = lineage.origin = {};
      lineage.isVariable = false;
    }
    for (int i = 1; i < count; ++i) join(lineage, carried[i][lane]);
    result.lanes[lane] = lineage;
  });
  return factors;
}

void DataFlow::mix(const Op& op, uint32_t lanes) {
  for (const Slot result : {op.result, op.secondResult})
    if (result) forEachLane(lanes, [&](uint32_t lane) { put(result, lane, kNone, false); });
}

void DataFlow::name(Slot slot, uint32_t lanes, int variable) {
  if (!carries(slot)) return;
  forEachLane(lanes, [&](uint32_t lane) {
    Lineage& lineage = slots_[slot.index].lanes[lane];
    lineage.variable = static_cast<int16_t>(variable);
    lineage.isVariable = true;
  });
}

void DataFlow::load(Slot result, uint32_t lane, ReplayCell cell, ReplayCell origin) {
  const uint32_t number = ++loadCounts_[lane];
  recent_[number % kRemembered * 32 + lane] = cell;
  put(result, lane, {cell, origin, number, 1}, false);
}

void DataFlow::storeLocal(Slot value, uint32_t lane, uint32_t place) {
  if (place / 4 >= local_.size()) return;
  Held& word = local_[place / 4];
  word.lanes.resize(32);
  word.lanes[lane] = lineageOf(value, lane);
  word.constant = (word.constant & ~(1U << lane)) | (slots_[value.index].constant & 1U << lane);
}

void DataFlow::loadLocal(Slot result, uint32_t lane, uint32_t place) {
  if (place / 4 >= local_.size() || local_[place / 4].lanes.empty()) return put(result, lane, kNone, false);
  put(result, lane, local_[place / 4].lanes[lane], (local_[place / 4].constant >> lane & 1) != 0);
}

Making DataFlow::makingOf(Slot slot, uint32_t lane) const {
  if (isConstant(slot, lane)) return Making::Constant;
  return lineageOf(slot, lane).copyOf ? Making::Copy : Making::Computed;
}

std::vector<ReplayCell> DataFlow::sourcesOf(Slot slot, uint32_t lane) const {
  const Lineage& lineage = lineageOf(slot, lane);
  if (lineage.copyOf) return {lineage.copyOf};
  std::vector<ReplayCell> cells;
  forEachLane(aged(lineage.loads, loadCounts_[lane] - lineage.newest), [&](uint32_t age) {
    const ReplayCell cell = recent_[(loadCounts_[lane] - age) % kRemembered * 32 + lane];
    if (cell && std::ranges::count(cells, cell) == 0) cells.push_back(cell);
  });
  std::ranges::reverse(cells);
  return cells;
}

size_t DataFlow::bytes() const {
  size_t total = recent_.size() * sizeof(ReplayCell);
  for (const auto* all : {&slots_, &local_})
    for (const Held& held : *all) total += sizeof held + held.lanes.size() * sizeof(Lineage);
  return total;
}

}  // namespace gridlens::cpu
