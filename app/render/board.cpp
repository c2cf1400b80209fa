#include "render/board.hpp"

namespace gridlens::render {

const PlacedPanel* Board::find(Panel::Kind kind, int array) const {
  for (const PlacedPanel& placed : panels)
    if (placed.panel().array == array && (array >= 0 || placed.panel().kind == kind)) return &placed;
  return nullptr;
}

const PlacedPanel* Board::panelNear(Point point) const {
  for (const PlacedPanel& placed : panels)
    if (placed.frame.slot.contains(point)) return &placed;
  return nullptr;
}

const PlacedPanel* Board::mainPanel() const {
  for (const PlacedPanel& placed : panels)
    if (placed.panel().isOutput) return &placed;
  return panels.empty() ? nullptr : &panels.front();
}

std::optional<int64_t> Board::elementOf(const PlacedPanel& placed, const Target& target) const {
  if (placed.panel().array >= 0 && target.cell && target.cell->array == placed.panel().array)
    return target.cell->element;
  if (placed.panel().kind == Panel::Kind::Grid && target.block) return *target.block;
  if (placed.panel().kind == Panel::Kind::Block && target.thread && target.block == placed.block)
    return *target.thread % stage->perBlock();
  return std::nullopt;
}

Target Board::targetOf(const Hit& hit) const {
  const Panel& panel = hit.placed->panel();
  if (panel.array >= 0) return refreshed({.cell = Cell{panel.array, hit.element}});
  if (hit.element >= panel.sheet.count) return {};
  const auto index = static_cast<uint32_t>(hit.element);
  if (panel.kind == Panel::Kind::Grid) return {.block = index};
  return {.thread = hit.placed->block * stage->perBlock() + index, .block = hit.placed->block};
}

Target Board::refreshed(const Target& target) const {
  const Trace& trace = stage->trace();
  Target fresh;
  if (target.cell) {
    if (target.cell->array < 0 || target.cell->array >= std::ssize(trace.arrays)) return fresh;
    fresh.cell = target.cell;
    const PlanePtr& lowest = trace.arrays[target.cell->array].lowest;
    const bool inside = static_cast<uint64_t>(target.cell->element) < trace.arrays[target.cell->array].elements();
    const uint32_t stored = lowest && inside ? stage->reader().wordAt(*lowest, target.cell->element) : 0;
    // A cell outside has no writer on record, but a finding may know one.
    fresh.thread = stored != 0 ? std::optional(~stored) : (inside ? std::nullopt : target.thread);
  } else {
    fresh = target;
  }
  if (fresh.thread) fresh.block = *fresh.thread / stage->perBlock();
  if (fresh.block && (*fresh.block >= stage->launch().grid.count() || !trace.rejections.empty()))
    return {.cell = fresh.cell};
  return fresh;
}

std::optional<Rect> Board::rectOf(Cell cell) const {
  const PlacedPanel* placed = find(Panel::Kind::Buffer, cell.array);
  if (placed == nullptr) placed = find(Panel::Kind::Shared, cell.array);
  return placed != nullptr ? placed->rectOf(cell.element) : std::nullopt;
}

std::optional<Rect> Board::rectOfThread(uint32_t thread) const {
  const PlacedPanel* placed = find(Panel::Kind::Block);
  if (placed == nullptr || thread / stage->perBlock() != placed->block) return std::nullopt;
  return placed->rectOf(thread % stage->perBlock());
}

std::optional<Rect> Board::rectOfBlock(uint32_t block) const {
  const PlacedPanel* placed = find(Panel::Kind::Grid);
  return placed != nullptr ? placed->rectOf(block) : std::nullopt;
}

}  // namespace gridlens::render
