#include "render/placed_panel.hpp"

namespace gridlens::render {

std::optional<Rect> PlacedPanel::rectOf(int64_t element) const {
  std::optional<Rect> rect;
  if (!volume) {
    if (const auto spot = spotOf(panel().sheet, element)) rect = mapping.rectOf(*spot);
  } else if (static_cast<uint64_t>(element) < panel().sheet.count) {
    rect = Rect::around(volume->project(volume->centreOf(volume->size.placeOf(element))), volume->cellSize / 2);
  }
  // A cell smaller than a pixel has an empty rectangle, and is in sight all the same.
  const bool isTiny = rect && rect->empty();
  return rect && !rect->grown(isTiny ? 1 : 0).within(shown()).empty() ? rect : std::nullopt;
}

std::optional<int64_t> PlacedPanel::elementAt(Point point) const {
  if (!shown().contains(point)) return std::nullopt;
  if (!volume) return render::elementAt(panel().sheet, mapping.spotAt(point + Point{0.5F, 0.5F}));
  const auto cell = volume->cellAt(point);
  return cell ? std::optional<int64_t>(volume->size.numberOf(*cell)) : std::nullopt;
}

}  // namespace gridlens::render
