#include "model/replay_shapes.hpp"

#include <algorithm>
#include <map>

namespace gridlens {
namespace {

constexpr uint32_t kMostPadding = 8;

// The cells of an array by where each belongs on a plane: the global cell that it copies, or the thread that wrote it.
using Placed = std::map<std::tuple<int, uint32_t, uint32_t>, int64_t>;  // Plane, row and column.

// The most common distance in the array between cells that are neighbours on their plane, leaving out 1: along a row
// that is no news. 0 if there is none.
uint32_t strideOf(const Placed& placed) {
  std::map<int64_t, int> votes;
  for (const auto& [place, element] : placed) {
    const auto [plane, row, column] = place;
    for (const auto& next : {placed.find({plane, row + 1, column}), placed.find({plane, row, column + 1})})
      if (next != placed.end() && std::abs(next->second - element) > 1) ++votes[std::abs(next->second - element)];
  }
  const auto winner = std::ranges::max_element(votes, {}, [](const auto& entry) { return entry.second; });
  return winner != votes.end() ? static_cast<uint32_t>(winner->first) : 0;
}

uint32_t columnsOf(const Replay& replay, const SharedArray& filled) {
  Placed byOrigin, byWriter;
  for (int64_t element = 0; element < std::ssize(filled.cells); ++element) {
    const SharedCell& cell = filled.cells[element];
    if (cell.writtenAt == SharedCell::kNever) continue;
    const Dim3 writer = replay.launch->block.placeOf(cell.writer);
    byWriter.try_emplace({writer.z, writer.y, writer.x}, element);
    if (!cell.origin || replay.arrays[cell.origin.array].shape.rank == 1) continue;
    const uint32_t columns = replay.arrays[cell.origin.array].shape.size.x;
    byOrigin.try_emplace({cell.origin.array, cell.origin.element / columns, cell.origin.element % columns}, element);
  }
  const uint32_t stride = strideOf(byOrigin);
  return stride != 0 || replay.launch->block.y == 1 ? stride : strideOf(byWriter);
}

// A block at the edge leaves columns unused too, but not those past the width of the block.
uint32_t paddingOf(const SharedArray& last, uint32_t columns, uint32_t blockWidth) {
  uint32_t used = 0;
  for (size_t element = 0; element < last.cells.size(); ++element)
    if (last.cells[element].writtenAt != SharedCell::kNever || last.cells[element].firstReadAt != SharedCell::kNever)
      used = std::max<uint32_t>(used, element % columns + 1);
  const uint32_t spare = columns - std::max(used, blockWidth <= columns ? blockWidth : 0);
  return used != 0 && spare <= kMostPadding && spare < columns - spare ? spare : 0;
}

}  // namespace

Shape withColumns(const ArrayInfo& array, uint32_t columns) {
  const auto elements = static_cast<uint32_t>(array.elements());
  if (columns == 0 || columns >= elements) return {{elements, 1, 1}, 1};
  const bool isSame = array.shape.rank == 2 && array.shape.size.x == columns;
  return {{columns, (elements + columns - 1) / columns, 1}, 2, isSame ? array.shape.padding : 0};
}

Shape inferShape(const Replay& replay, size_t index, const ReplayState& last) {
  const ArrayInfo& array = replay.arrays[replay.shared[index]];
  Shape shape = array.shape;
  const auto& phases = replay.timeline.phases;
  const auto writes = [&](const Phase& phase) {
    return std::ranges::count(phase.sharedWritten, replay.shared[index]) != 0;
  };
  // An array may be cleared before it is loaded.
  auto filling =
      std::ranges::find_if(phases, [&](const Phase& phase) { return writes(phase) && phase.counts.globalLoads != 0; });
  if (filling == phases.end()) filling = std::ranges::find_if(phases, writes);
  if (shape.rank == 1 && filling != phases.end())
    shape = withColumns(array, columnsOf(replay, replay.stateAt(filling->steps.end).shared[index]));
  if (shape.rank > 1) shape.padding = paddingOf(last.shared[index], shape.size.x, replay.launch->block.x);
  return shape;
}

}  // namespace gridlens
