#include "cpu/replay_memory.hpp"

#include "cpu/places.hpp"

namespace gridlens::cpu {
namespace {

uint64_t lowBytes(uint64_t value, uint32_t bytes) { return value << (64 - 8 * bytes) >> (64 - 8 * bytes); }

uint64_t numberFrom(const void* place, uint32_t bytes) {
  if (uint32_t word = 0; bytes == 4) return std::memcpy(&word, place, 4), word;  // Far quicker than the rest.
  uint64_t value = 0;
  std::memcpy(&value, place, bytes);
  return value;
}

AccessOp opOf(Action action) {
  return action == Action::Load ? AccessOp::Load : (action == Action::Store ? AccessOp::Store : AccessOp::Atomic);
}

uint64_t& counterOf(AccessCounts& counts, AccessOp op, bool isShared) {
  if (op == AccessOp::Load) return isShared ? counts.sharedLoads : counts.globalLoads;
  if (op == AccessOp::Store) return isShared ? counts.sharedStores : counts.globalStores;
  return counts.atomics;
}

}  // namespace

bool ReplayMemory::execute(const Op& op, ReplayedWarp& warp, uint32_t lanes) {
  const AccessForm form = script_.plan.sites[op.site].form;
  std::array<uint64_t, 32> results;
  size_t count = 0;
  forEachLane(lanes, [&](uint32_t lane) {
    ReplayAccess& access = accesses_[count] = {.step = block_.position,
                                               .site = op.site,
                                               .thread = static_cast<uint16_t>(warp.firstThread + lane),
                                               .op = opOf(op.action)};
    Turn turn{op, form, warp, lane, access};
    const ArrayState* array = locate(turn);
    const Home home = array != nullptr ? array->home : Home::Global;
    if (op.action == Action::Store) access.value = lowBytes(warp.registers.get(op.sources[1], lane), form.bytes());
    if (op.action != Action::Load && block_.followed) access.making = warp.flow.makingOf(op.sources[1], lane);
    if (home == Home::Local) {
      inLocal(turn, *array);
    } else {
      if (!access.refused) home == Home::Shared ? inShared(turn, *array) : inGlobal(turn);
      report(turn, home == Home::Shared);
      ++count;
    }
    results[lane] = turn.found;
  });
  if (op.result) forEachLane(lanes, [&](uint32_t lane) { warp.registers.set(op.result, lane, results[lane]); });
  if (count != 0 && audience_.requests) audience_.requests(std::span(accesses_).first(count));
  return count != 0;
}

// It refuses what checkAccess refuses. Null for a pointer into no array.
const ArrayState* ReplayMemory::locate(Turn& turn) const {
  ReplayAccess& access = turn.access;
  const uint64_t address = turn.warp.registers.get(turn.op.sources[0], turn.lane) + turn.op.offset;
  const int id = script_.layout().arrayOfWindow[windowOf(address)];
  const int planned = script_.plan.sites[turn.op.site].array;
  access.refused = id < 0 || (planned >= 0 && planned != id);
  if (access.refused) return nullptr;
  const ArrayState& array = script_.layout().arrays[id];
  access.array = id;
  access.offset = static_cast<int64_t>(address - array.address);
  access.element = elementAt(array.elementBytes, access.offset);
  access.refused =
      !turn.form.fits(array, access.offset) || (turn.op.action != Action::Load && !script_.plan.uses[id].mayWrite());
  return &array;
}

// Works out ReplayAccess::value from what was found.
void ReplayMemory::update(Turn& turn, bool isShared) const {
  const Op& op = turn.op;
  if (op.action == Action::Store) return;
  turn.access.value = turn.found;
  if (op.action == Action::Load) return;
  const Registers& registers = turn.warp.registers;
  alignas(8) std::array<uint8_t, 8> place = std::bit_cast<std::array<uint8_t, 8>>(turn.found);
  updateAt(place.data(), turn.form.bytes(), op, isShared, registers.get(op.sources[1], turn.lane),
           op.sourceCount > 2 ? registers.get(op.sources[2], turn.lane) : 0);
  turn.access.value = std::bit_cast<uint64_t>(place);
}

bool ReplayMemory::races(const Turn& turn, uint64_t* words) const {
  const uint32_t step = 1U << script_.layout().arrays[turn.access.array].granuleBits;
  shadow::Visit visit = visitOf(
      script_.threads(), {.form = turn.form, .at = turn.warp.momentOf(turn.lane), .inBlock = turn.access.thread}, true);
  bool raced = false;
  for (uint32_t part = 0; part < turn.form.bytes(); part += step, ++words) {
    visit.value = lowBytes(turn.access.value >> 8 * part, step);
    *words = shadow::after(*words, visit, sharedFormat(), true);
    raced |= shadow::verdictOf(*words) == shadow::Verdict::Race;
  }
  return raced;
}

void ReplayMemory::inLocal(Turn& turn, const ArrayState& array) {
  const uint32_t at = turn.access.refused ? UINT32_MAX : array.dataAt + turn.offset();
  if (!turn.access.refused) {
    uint8_t* place = turn.warp.local.data() + size_t{turn.lane} * script_.layout().localBytes + at;
    turn.found = numberFrom(place, turn.form.bytes());
    update(turn, false);
    std::memcpy(place, &turn.access.value, turn.form.bytes());
  }
  if (!block_.followed) return;
  if (turn.op.action == Action::Store) turn.warp.flow.storeLocal(turn.op.sources[1], turn.lane, at);
  if (turn.op.result) turn.warp.flow.loadLocal(turn.op.result, turn.lane, at);
}

void ReplayMemory::inShared(Turn& turn, const ArrayState& array) {
  SharedArray& shared = block_.shared[script_.sharedIndex[turn.access.array]];
  std::byte* place = shared.bytes.data() + turn.offset();
  turn.found = numberFrom(place, turn.form.bytes());
  update(turn, true);
  if (turn.op.action != Action::Load) std::memcpy(place, &turn.access.value, turn.form.bytes());
  if (block_.followed) noteInShared(turn, array, shared);
}

void ReplayMemory::noteInShared(Turn& turn, const ArrayState& array, SharedArray& shared) {
  ReplayAccess& access = turn.access;
  if (!turn.form.isQuiet())
    access.races = races(turn, block_.sharedShadow.data() + array.shadowAt + (turn.offset() >> array.granuleBits));
  const SharedCell& first = shared.cells[access.element];
  access.neverWritten = turn.form.reads() && first.writtenAt == SharedCell::kNever;
  if (access.op == AccessOp::Load) access.origin = first.origin;
  if (access.op == AccessOp::Store) access.origin = turn.warp.flow.lineageOf(turn.op.sources[1], turn.lane).origin;

  for (int64_t element = access.element; element * array.elementBytes < access.offset + turn.form.bytes(); ++element) {
    SharedCell& cell = shared.cells[element];
    if (access.op == AccessOp::Load)
      cell.firstReadAt = std::min(cell.firstReadAt, block_.position);
    else
      cell = {access.origin, block_.position, SharedCell::kNever, access.thread,
              access.op == AccessOp::Store ? access.making : Making::Computed};
  }
}

void ReplayMemory::inGlobal(Turn& turn) {
  ReplayAccess& access = turn.access;
  const uint32_t bytes = turn.form.bytes();
  const bool changes = script_.plan.uses[access.array].mayWrite();
  if (changes && global_.playing != nullptr) {
    access.races = global_.playing->races[block_.tapeAt];
    turn.found = global_.playing->values[block_.tapeAt++];
    return update(turn, false);
  }
  if (access.op != AccessOp::Store)
    turn.found = (changes ? *global_.live : unwritten_).read(access.array, turn.offset(), bytes);
  update(turn, false);
  if (!changes) return;
  if (access.op != AccessOp::Load) global_.live->write(access.array, turn.offset(), bytes, access.value);
  if (block_.followed && !turn.form.isQuiet())
    access.races = races(turn, global_.live->shadowOf(access.array, turn.offset()));
  if (global_.recording == nullptr) return;
  global_.recording->values.push_back(turn.found);
  global_.recording->races.push_back(access.races);
  ++block_.tapeAt;
}

void ReplayMemory::report(const Turn& turn, bool isShared) {
  const ReplayAccess& access = turn.access;
  if (!block_.followed) return;
  DataFlow& flow = turn.warp.flow;
  const Slot stored = turn.op.sources[1];
  if (turn.form.partOffset() == 0) ++counterOf(block_.counts, access.op, isShared);
  if (audience_.writes != nullptr && access.op != AccessOp::Load && !isShared && !access.refused) {
    const Lineage& lineage = flow.lineageOf(stored, turn.lane);
    audience_.writes->push_back({access.cell(), access.step, access.site, access.thread, lineage.isVariable,
                                 lineage.copyOf ? int16_t{-1} : lineage.variable, turn.offset(), access.value});
  }
  if (ReplayEvents* events = audience_.events) {
    const auto index = static_cast<uint32_t>(events->accesses.size());
    events->accesses.push_back(access);
    if (access.op != AccessOp::Load) {
      const auto sources = flow.sourcesOf(stored, turn.lane);
      for (const ReplayCell source : sources) events->flights.push_back({source, index});
      if (sources.empty()) events->flights.push_back({{}, index});
    }
  }
  if (turn.op.result) flow.load(turn.op.result, turn.lane, access.cell(), isShared ? access.origin : access.cell());
}

}  // namespace gridlens::cpu
