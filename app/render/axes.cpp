#include <fmt/format.h>

#include <cmath>

#include "render/labels.hpp"

namespace gridlens::render {
namespace {

constexpr float kTickSize = 13;

// Ticks fall on the borders of blocks where they can.
int64_t stepFor(double cells, uint32_t block) {
  int64_t step = std::max(block, 1U);
  for (int64_t part = 1; part < step; ++part)
    if (step % part == 0 && static_cast<double>(part) >= cells) return part;
  while (static_cast<double>(step) < cells) step *= 2;
  return step;
}

class Axes {
 public:
  Axes(Painter& painter, const Stage& stage, const PlacedPanel& placed)
      : painter_(painter),
        placed_(placed),
        sheet_(placed.panel().sheet),
        mapping_(placed.mapping),
        shown_(placed.shown()),
        block_(placed.panel().isBuffer() && !placed.panel().wrapped ? stage.launch().block : Dim3{}),
        style_{Face::Code, kTickSize, painter.colors().muted} {}

  void drawColumns(std::optional<Spot> marked) {
    const int64_t pitch = sheet_.columns + sheet_.gapX;
    const float width = painter_.measure(columnText(sheet_.columns - 1), style_);
    const int64_t step =
        stepFor((width + painter_.scaled(width > mapping_.cell() ? 16 : 5)) / mapping_.cell(), block_.x);
    if (step > pitch && sheet_.across > 1) return;
    const auto draw = [&](int64_t x, bool isMarked) {
      const float at = mapping_.rectOf({x, 0}).centre().x;
      const bool crowded =
          marked && !isMarked && std::abs(at - mapping_.rectOf(*marked).centre().x) < width + painter_.scaled(4);
      if (at < shown_.left || at + width / 2 > shown_.right + painter_.scaled(4) || x % pitch >= sheet_.columns ||
          crowded)
        return;
      painter_.text({at, shown_.top - painter_.scaled(kTickLine / 2 + 1)}, columnText(x % pitch),
                    isMarked ? markedStyle() : style_, kCentred);
    };
    forTicks(mapping_.firstSpot().x, mapping_.lastSpot().x, {pitch, step, 0}, [&](int64_t x) { draw(x, false); });
    if (marked) draw(marked->x, true);
  }

  void drawRows(std::optional<Spot> marked) {
    const int64_t pitch = sheet_.rows + sheet_.gapY;
    const float height = painter_.scaled(kTickSize);
    const int64_t step = stepFor((mapping_.cell() < height ? 2 * height : height) / mapping_.cell(), block_.y);
    if (step > pitch && sheet_.slices > sheet_.across) return;
    const auto draw = [&](int64_t y, bool isMarked) {
      const float at = mapping_.rectOf({0, y}).centre().y;
      const bool crowded = marked && !isMarked && std::abs(at - mapping_.rectOf(*marked).centre().y) < height;
      if (at < shown_.top || at > shown_.bottom || y % pitch >= sheet_.rows || crowded) return;
      const int64_t row = y % pitch - ghostRows();
      TextStyle style = isMarked ? markedStyle() : style_;
      if (sheet_.slices == 1 && (row < 0 || row * sheet_.columns >= sheet_.count))
        style.color = painter_.colors().error;
      painter_.text({shown_.left - painter_.scaled(6), at},
                    fmt::to_string(placed_.panel().wrapped ? row * sheet_.columns : row), style, kRight);
    };
    forTicks(mapping_.firstSpot().y, mapping_.lastSpot().y, {pitch, step, ghostRows()},
             [&](int64_t y) { draw(y, false); });
    if (marked) draw(marked->y, true);
  }

  void drawNames() {
    const TextStyle style{Face::Text, kSmallSize, painter_.colors().muted};
    const bool wrapped = placed_.panel().wrapped;
    const float y = shown_.top - painter_.scaled(kTickLine / 2 + 2);
    if (!wrapped) painter_.text({shown_.right + painter_.scaled(7), y}, "x→", style, kLeft);
    painter_.text({shown_.left - painter_.scaled(8), y - painter_.scaled(3)}, wrapped ? "i↓" : "y↓", style, kRight);
  }

  void drawSlices() {
    const TextStyle style{Face::Text, kSmallSize - 1, painter_.colors().muted};
    const int64_t pitchX = sheet_.columns + sheet_.gapX, pitchY = sheet_.rows + sheet_.gapY;
    const bool roomBetween = sheet_.gapY * mapping_.cell() >= painter_.scaled(12);
    const double room = static_cast<double>(pitchX) * mapping_.cell();
    const bool isLong = room > painter_.measure(fmt::format("z = {}  ", sheet_.slices), style);
    if (room < painter_.measure(fmt::format("{} ", sheet_.slices), style)) return;
    const Spot first = mapping_.firstSpot(), last = mapping_.lastSpot();
    for (int64_t down = roomBetween ? first.y / pitchY : last.y / pitchY; down <= last.y / pitchY; ++down)
      for (int64_t across = first.x / pitchX; across <= last.x / pitchX; ++across) {
        const Spot corner{across * pitchX, down * pitchY};
        const auto element = elementAt(sheet_, corner);
        const Rect rect =
            mapping_.rectOf(corner, {corner.x + sheet_.columns - 1, corner.y + sheet_.rows - 1}).within(shown_);
        if (!element || rect.empty()) continue;
        const int64_t z = *element / (int64_t{sheet_.columns} * sheet_.rows);
        const float drop =
            std::min(painter_.scaled(10), static_cast<float>(roomBetween ? sheet_.gapY * mapping_.cell() / 2 : 1e3));
        const bool outside = static_cast<uint64_t>(*element) >= sheet_.count;
        painter_.text({rect.centre().x, rect.bottom + drop}, isLong ? fmt::format("z = {}", z) : fmt::to_string(z),
                      {style.face, style.size, outside ? painter_.colors().error : style.color}, kCentred);
      }
  }

  void drawWarps() {
    const TextStyle style{Face::Text, kSmallSize - 1, painter_.colors().muted};
    float free = shown_.top - painter_.scaled(4);
    for (uint first = 0; first < sheet_.count; first += 32) {
      const uint last = std::min(first + 31, sheet_.count - 1);
      const float at = mapping_.rectOf(*spotOf(sheet_, first), *spotOf(sheet_, last)).centre().y;
      if (at - painter_.scaled(6) < free || at > shown_.bottom) continue;
      painter_.text({shown_.right + painter_.scaled(6), at}, fmt::format("warp {}", first / 32), style, kLeft);
      free = at + painter_.scaled(7);
    }
  }

 private:
  struct Ticks {
    int64_t pitch, step, origin;  // They start again in every slice.
  };

  template <class Draw>
  static void forTicks(int64_t first, int64_t last, Ticks ticks, Draw draw) {
    for (int64_t start = first / ticks.pitch * ticks.pitch; start <= last; start += ticks.pitch) {
      const int64_t zero = start + ticks.origin % ticks.step;
      const int64_t end = std::min(last, start + ticks.pitch - 1 - (start + ticks.pitch <= last ? ticks.step / 2 : 0));
      for (int64_t at = zero + std::max<int64_t>(first - zero, 0) / ticks.step * ticks.step; at <= end;
           at += ticks.step)
        draw(at);
    }
  }

  int64_t ghostRows() const { return sheet_.slices == 1 ? sheet_.before / sheet_.columns : 0; }
  TextStyle markedStyle() const { return {Face::Code, kTickSize + 1, painter_.colors().accent}; }
  std::string columnText(int64_t column) const {
    return fmt::format("{}{}", placed_.panel().wrapped && sheet_.rows > 1 ? "+" : "", column);
  }

  Painter& painter_;
  const PlacedPanel& placed_;
  const Sheet& sheet_;
  const Mapping& mapping_;
  Rect shown_;
  Dim3 block_;
  TextStyle style_;
};

// Three arrows in a corner, which turn with the cubes.
void drawCompass(Painter& painter, const Volume& volume) {
  const Point origin = volume.rect.point(0, 1) + Point{painter.scaled(34), -painter.scaled(44)};
  for (int axis = 0; axis < 3; ++axis) {
    const Point along{volume.right[axis], volume.down[axis]};
    const Point side = Point{-along.y, along.x} * painter.scaled(3.5F), tip = origin + along * painter.scaled(30);
    const Point neck = origin + along * painter.scaled(22);
    painter.line(origin, neck, painter.colors().muted, painter.scaled(1.5F));
    painter.triangle(tip, neck + side, neck - side, painter.colors().muted);
    painter.text(origin + along * painter.scaled(40), std::string_view("xyz").substr(axis, 1),
                 {Face::Strong, kSmallSize, painter.colors().text}, kCentred);
  }
}

// As much as fits before `end`; the warning has the first claim.
void drawDetails(Painter& painter, const Stage& stage, const Panel& panel, Point at, float end) {
  const TextStyle detail{Face::Code, kSmallSize + 1, painter.colors().muted};
  const TextStyle warning{Face::Text, kSmallSize, painter.colors().warning};
  const bool isUndefined = std::ranges::count(stage.content().undefinedArrays, panel.array) != 0;
  std::string_view words = isUndefined ? "values undefined on hardware" : "";
  if (isUndefined && at.x + painter.measure(words, warning) > end) words = "undefined";
  const float space = isUndefined ? painter.scaled(10) : 0;
  if (at.x + painter.measure(panel.detail, detail) + space + painter.measure(words, warning) <= end)
    at.x += painter.text(at, panel.detail, detail, kLeft) + space;
  painter.text(at, words, warning, kLeft);
}

// A comma within a number has no space after it.
std::string_view firstClause(std::string_view note) {
  return note.substr(0, std::min(note.find(", "), note.find("; ")));
}

std::string titleOf(const Stage& stage, const PlacedPanel& placed) {
  if (placed.panel().kind != Panel::Kind::Block) return placed.panel().title;
  const Dim3 grid = stage.launch().grid;
  return fmt::format("Block ({})", placeText(grid.placeOf(placed.block), grid));
}

}  // namespace

Rect drawHeading(Painter& painter, const Stage& stage, const PlacedPanel& placed) {
  const Panel& panel = placed.panel();
  const Palette& colors = painter.colors();
  const Rect shown = placed.shown();
  const float overhang = panel.kind == Panel::Kind::Shared ? 2 : (panel.isBuffer() ? 26 : 48);
  const float end = placed.frame.slot.right + painter.scaled(overhang);
  painter.pushClip({shown.left - 1, shown.top - painter.scaled(200), end, shown.bottom + painter.scaled(200)});
  float y = shown.top - painter.scaled(kTickLine);
  const auto note = [&](std::string_view text, std::string_view shorter, Color color) {
    if (text.empty()) return;
    drawFitting(painter, {shown.left, y - painter.scaled(kNoteLine / 2 + 1)}, end, {text, shorter},
                {Face::Text, kSmallSize, color});
    y -= painter.scaled(kNoteLine);
  };
  note(panel.noteBefore, firstClause(panel.noteBefore), colors.error);
  const std::string patch =
      panel.kind == Panel::Kind::Grid ? patchText(placed.paint.coloring, stage.launch().grid) : "";
  note(patch.empty() ? panel.caption : "each patch is " + patch, patch.empty() ? panel.shortCaption : patch,
       colors.muted);
  const Point at{shown.left, y - painter.scaled(kTitleLine / 2 - 1)};
  const float width = painter.text(at, titleOf(stage, placed), {Face::Strong, kTitleSize - 1, colors.text}, kLeft);
  drawDetails(painter, stage, panel, at + Point{width + painter.scaled(10), painter.scaled(1.5F)}, end);
  const float below =
      kNoteLine * (panel.sheet.slices > 1 ? 1.5F : 0.5F) + (placed.mapping.cell() < painter.scaled(7) ? 15 : 3);
  drawFitting(painter, {shown.left, shown.bottom + painter.scaled(below)}, end,
              {panel.noteAfter, firstClause(panel.noteAfter)}, {Face::Text, kSmallSize, colors.error});
  painter.popClip();
  return {at.x, at.y - painter.scaled(kTitleLine / 2), at.x + width, at.y + painter.scaled(kTitleLine / 2)};
}

void drawAxes(Painter& painter, const Stage& stage, const PlacedPanel& placed, std::optional<int64_t> marked) {
  if (placed.volume) return drawCompass(painter, *placed.volume);
  const Panel& panel = placed.panel();
  const auto spot = marked && placed.rectOf(*marked) ? spotOf(panel.sheet, *marked) : std::nullopt;
  Axes axes(painter, stage, placed);
  axes.drawColumns(spot);
  axes.drawRows(spot);
  if (panel.isBuffer()) axes.drawNames();
  if (panel.sheet.slices > 1)
    axes.drawSlices();
  else if (panel.kind == Panel::Kind::Block && panel.sheet.columns <= 32)
    axes.drawWarps();
}

}  // namespace gridlens::render
