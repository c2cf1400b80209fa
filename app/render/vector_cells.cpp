#include "render/vector_cells.hpp"

#include "render/glyphs.hpp"

namespace gridlens::render {
namespace {

constexpr int64_t kMostCells = 4096;

struct Side {
  Spot toward;
  Point from, to;  // As shares of the cell.
};

constexpr std::array<Side, 4> kSides{
    {{{-1, 0}, {0, 0}, {0, 1}}, {{0, -1}, {0, 0}, {1, 0}}, {{1, 0}, {1, 0}, {1, 1}}, {{0, 1}, {0, 1}, {1, 1}}}};

template <class Visit>
void forEachCell(const PlacedPanel& placed, Visit visit) {
  const Spot first = placed.mapping.firstSpot(), last = placed.mapping.lastSpot();
  for (int64_t y = first.y; y <= last.y; ++y)
    for (int64_t x = first.x; x <= last.x; ++x)
      if (const auto element = elementAt(placed.panel().sheet, {x, y})) visit(Spot{x, y}, *element);
}

// Between groups of threads, or with `outlines` around the block that stands out.
void drawBorders(Painter& painter, const Stage& stage, const PlacedPanel& placed, const Emphasis& emphasis,
                 bool outlines) {
  const auto groupOf = [&](uint writer) { return (writer - placed.paint.source.firstThread) / emphasis.group; };
  const auto isOutlined = [&](uint writer) {
    return writer != kNone && writer / stage.perBlock() == emphasis.outlined;
  };
  const float width = painter.scaled(placed.mapping.cell() > painter.scaled(12) ? 2.5F : 1);
  forEachCell(placed, [&](Spot spot, int64_t element) {
    const uint writer = stage.factsOf(placed.paint, element).writer;
    const Rect cell = placed.mapping.rectOf(spot);
    for (const Side& side : std::span(kSides).first(outlines ? 4 : 2)) {
      const auto beside = elementAt(placed.panel().sheet, {spot.x + side.toward.x, spot.y + side.toward.y});
      const uint other = beside ? stage.factsOf(placed.paint, *beside).writer : kNone;
      if (outlines ? isOutlined(writer) && !isOutlined(other)
                   : writer != kNone && other != kNone && groupOf(writer) != groupOf(other))
        painter.line(cell.point(side.from.x, side.from.y), cell.point(side.to.x, side.to.y),
                     outlines ? painter.colors().text : painter.colors().canvas, width);
    }
  });
}

}  // namespace

bool drawVectorCells(Painter& painter, const Stage& stage, const PlacedPanel& placed, const Emphasis& emphasis) {
  const Spot first = placed.mapping.firstSpot(), last = placed.mapping.lastSpot();
  if (placed.volume || (last.x - first.x + 1) * (last.y - first.y + 1) > kMostCells) return false;
  const auto cell = static_cast<float>(placed.mapping.cell());
  const float gap = painter.scaled(emphasis.spaced ? 1 : 0.5F) * fadeIn(cell, 3, 12);
  painter.pushClip(placed.shown().grown(painter.scaled(1)));
  forEachCell(placed, [&](Spot spot, int64_t element) {
    const CellFacts facts = stage.factsOf(placed.paint, element);
    const Rect face = placed.mapping.rectOf(spot).grown(-gap);
    if ((facts.marks & (kGhost | kAbsent)) == 0)
      painter.fill(face, colorOf(placed.paint.coloring, facts.writer, facts.number, facts.marks),
                   std::clamp(cell * 0.09F - painter.scaled(1), 0.0F, painter.scaled(5)));
    drawMarks(painter, face, facts.marks);
  });
  drawBorders(painter, stage, placed, emphasis, false);
  drawBorders(painter, stage, placed, emphasis, true);
  painter.popClip();
  return true;
}

}  // namespace gridlens::render
