#include "render/glyphs.hpp"

namespace gridlens::render {

void drawMarks(Painter& painter, Rect cell, uint marks) {
  constexpr Color kBlack = rgb(0x12141a), kWhite = rgb(0xffffff);
  const Palette& colors = painter.colors();
  const float side = cell.width(), unit = painter.scaled(1), pen = std::clamp(side / 18, unit, 2.5F * unit);
  const auto has = [&](uint wanted) { return (marks & wanted) != 0; };
  const auto line = [&](Point from, Point to, Color color) {
    painter.line(cell.point(from.x, from.y), cell.point(to.x, to.y), color, pen);
  };
  // `toward` points from the corner into the cell.
  const auto corner = [&](Point at, Point toward, Color color) {
    const float leg = std::max(0.32F * side, std::min(0.7F * side, 7 * unit));
    for (const auto& [length, ink] : {std::pair(leg + 1.4F * unit, kBlack), std::pair(leg, color)})
      painter.triangle(at, at + Point{0, toward.y * length}, at + Point{toward.x * length, 0}, ink);
  };

  if (has(kUndefined))
    for (const float start : {-0.75F, -0.375F, 0.0F, 0.375F, 0.75F})
      line({std::max(start, 0.0F), std::max(-start, 0.0F)}, {std::min(1 + start, 1.0F), std::min(1 - start, 1.0F)},
           colors.muted);
  if (has(kPadding)) line({0.32F, 0.5F}, {0.68F, 0.5F}, colors.muted);
  if (has(kUnwritten)) line({0, 1}, {1, 0}, colors.muted);
  if (has(kIdle)) painter.fill(Rect::around(cell.centre(), 0.11F * side), colors.muted, 0);
  if (has(kPartlyIdle)) painter.fill(Rect::around(cell.point(0.78F, 0.78F), 0.11F * side), kBlack, side);
  if (has(kGhost)) painter.outline(cell, faded(colors.error, 0.55F), unit, 0);
  if (has(kWrittenOutside)) {
    line({0.28F, 0.28F}, {0.72F, 0.72F}, colors.error);
    line({0.28F, 0.72F}, {0.72F, 0.28F}, colors.error);
  } else if (has(kReadOutside | kReadUnset)) {
    painter.outline(Rect::around(cell.centre(), 0.27F * side), colors.error, pen, side);
  }
  if (has(kConstantFill)) painter.outline(cell, colors.muted, unit, side / 4);
  if (has(kBeingRead)) painter.outline(cell, colors.text, std::clamp(side / 12, unit, 2.5F * unit), side / 12);
  if (has(kWaiting))
    for (const float left : {0.3F, 0.56F})
      painter.fill(Rect::at(cell.point(left, 0.27F), {0.14F * side, 0.46F * side}), colors.text, 0);
  if (has(kSeveral)) corner(cell.point(1, 0), {-1, 1}, kWhite);
  if (has(kRaced)) corner(cell.point(0, 1), {1, -1}, colors.error);
  if (has(kWrong)) painter.outline(cell, kBlack, 1.5F * pen + unit, 0);
  if (has(kWrong | kHighlighted))
    painter.outline(cell, has(kWrong) ? colors.error : colors.text, has(kWrong) ? 1.5F * pen : unit, 0);
}

}  // namespace gridlens::render
