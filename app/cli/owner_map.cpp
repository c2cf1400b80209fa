#include "cli/owner_map.hpp"

#include <fmt/color.h>

#include <algorithm>

#include "cli/terminal.hpp"
#include "render/coloring.hpp"

namespace gridlens::cli {
namespace {

constexpr uint64_t kMostColumns = 36, kMostRows = 18;

struct Mark {
  FindingKind kind;
  std::string_view symbol, meaning;
};
// A later one covers an earlier.
constexpr std::array kMarks{Mark{FindingKind::WrongValue, "!=", "wrong value"},
                            Mark{FindingKind::Unwritten, "··", "unwritten"}, Mark{FindingKind::Race, "><", "race"}};

// Elements lie in rows of `width`; a cell of the map stands for `across` × `down` of them.
struct Cells {
  uint64_t width, across, down, columns, rows;

  uint64_t firstElement(uint64_t cell) const { return cell / columns * down * width + cell % columns * across; }
  uint64_t cellOf(uint64_t element) const { return element / width / down * columns + element % width / across; }
};

uint64_t partsOf(uint64_t total, uint64_t each) { return (total + each - 1) / each; }

Cells cellsOf(const ArrayTrace& array) {
  constexpr uint64_t kWrap = 32;
  const uint64_t elements = array.elements();
  const uint64_t width =
      array.shape.rank > 1 ? array.shape.size.x : std::min(elements, kWrap * partsOf(elements, kWrap * kMostRows));
  const uint64_t height = partsOf(elements, width);
  const uint64_t across = partsOf(width, array.shape.rank > 1 ? kMostColumns : kWrap);
  const uint64_t down = partsOf(height, kMostRows);
  return {width, across, down, partsOf(width, across), partsOf(height, down)};
}

// One faulty element marks its whole cell, so that none is lost in a large buffer.
std::vector<const Mark*> marksOf(const Cells& cells, int array, const std::vector<Finding>& findings) {
  std::vector<const Mark*> marks(cells.columns * cells.rows);
  for (const Mark& mark : kMarks)
    for (const Finding& finding : findings)
      if (finding.array == array && finding.kind == mark.kind)
        finding.elements.forEach([&](int64_t element) { marks[cells.cellOf(element)] = &mark; });
  return marks;
}

fmt::rgb rgbOf(render::Color color) {
  return {static_cast<uint8_t>(color), static_cast<uint8_t>(color >> 8), static_cast<uint8_t>(color >> 16)};
}

std::string legendOf(const ArrayTrace& array, const Cells& cells, const std::vector<const Mark*>& marks) {
  std::string legend = fmt::format("  {}: hue is the block that wrote, shade its thread", printable(array.name));
  if (cells.across * cells.down > 1) legend += fmt::format("; {} elements to a cell", cells.across * cells.down);
  for (const Mark& mark : kMarks)
    if (std::ranges::count(marks, &mark) != 0) legend += fmt::format("; {} {}", mark.symbol, mark.meaning);
  return legend + "\n";
}

}  // namespace

std::string ownerMap(const Checked& checked) {
  const auto& arrays = checked.run.trace->arrays;
  int index = checked.run.setup->fitBuffer;
  if (index < 0 || !arrays[index].mayBeWritten)
    index = static_cast<int>(std::ranges::max_element(arrays, {}, &ArrayTrace::written) - arrays.begin());
  if (index >= std::ssize(checked.run.launch().buffers) || !arrays[index].mayBeWritten || arrays[index].bytes == 0)
    return {};
  const ArrayTrace& array = arrays[index];

  const render::Content content{checked.run.setup->launch, checked.run.trace};
  const auto coloring = render::withMode(render::blockColoring(content, render::panelsOf(content)),
                                         render::ColorMode::BlockAndThread, content.launch->block);
  const Cells cells = cellsOf(array);
  const auto marks = marksOf(cells, index, checked.report.findings);
  std::string map;
  for (uint64_t cell = 0; cell < marks.size() && cells.firstElement(cell) < array.elements(); ++cell) {
    const auto writer = array.lowestWriter(cells.firstElement(cell));
    const render::Color color = writer ? render::colorOf(coloring, *writer, 0, 0) : render::paletteOf(true).cell;
    if (cell % cells.columns == 0) map += "\n  ";
    map += fmt::format(bg(rgbOf(color)) | fg(rgbOf(render::inkOn(color))), "{}",
                       marks[cell] != nullptr ? marks[cell]->symbol : "  ");
  }
  return map + "\n" + legendOf(array, cells, marks);
}

}  // namespace gridlens::cli
