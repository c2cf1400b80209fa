#include "render/sheet.hpp"

#include <cmath>

namespace gridlens::render {
namespace {

uint32_t roundedUp(uint64_t count, uint64_t unit) { return static_cast<uint32_t>((count + unit - 1) / unit); }

Sheet withSlicesArranged(Sheet sheet, double aspect) {
  if (sheet.slices == 1) return sheet;
  const uint32_t side = std::min(std::max(sheet.columns, sheet.rows), 4 * std::min(sheet.columns, sheet.rows));
  sheet.gapX = std::max(1U, side / 8);
  sheet.gapY = std::max(1U, (side + 2) / 4);  // Room for "z = 3".
  double best = HUGE_VAL;
  Sheet trial = sheet;
  for (trial.across = 1; trial.across <= sheet.slices; trial.across += 1 + trial.across / 32) {
    const double extent = std::max(widthOf(trial) / aspect, static_cast<double>(heightOf(trial)));
    if (extent >= best) continue;
    best = extent;
    sheet.across = trial.across;
  }
  return sheet;
}

}  // namespace

Sheet sheetOf(Dim3 size, uint64_t count, double aspect) {
  return withSlicesArranged(
      {std::max(size.x, 1U), std::max(size.y, 1U), std::max(size.z, 1U), 1, 0, 0, 0, static_cast<uint>(count)}, aspect);
}

bool needsWrapping(Dim3 size) {
  const uint64_t longer = std::max(size.x, size.y), shorter = std::min(size.x, size.y);
  if (size.z > 1) return longer > 256 && longer > 64 * shorter * size.z;
  return size.y == 1 || (longer > 256 && longer > 64 * shorter);
}

Sheet wrappedSheet(uint64_t count, uint32_t unit, uint32_t leastColumns) {
  uint64_t columns = std::max(unit, 1U);
  const auto rows = [&] { return roundedUp(count, columns); };
  while (rows() > 24 && rows() > columns * 3 / 2) columns *= 2;
  while (columns > std::max(leastColumns, 3 * rows()) && columns % 2 == 0) columns /= 2;
  if (columns > 256 && columns > 64 * rows()) columns = std::bit_ceil(static_cast<uint64_t>(std::sqrt(count)));
  return sheetOf({static_cast<uint32_t>(std::min(columns, count)), rows(), 1}, count, 1);
}

Sheet withGhosts(Sheet sheet, const ElementSet& outside, double aspect) {
  constexpr int64_t kMostGhosts = int64_t{1} << 28;
  const bool sliced = sheet.slices > 1;
  const int64_t step = int64_t{sheet.columns} * (sliced ? sheet.rows : 1);
  uint& steps = sliced ? sheet.slices : sheet.rows;
  const int64_t reach = std::min(step * (sliced ? steps : std::max(steps, 8U)), kMostGhosts);
  const int64_t end = step * steps;
  int64_t first = 0, last = end - 1;
  for (const ElementSet::Chunk& chunk : outside.chunks()) {
    const int64_t low = chunk.index * 32 + std::countr_zero(chunk.bits);
    const int64_t high = chunk.index * 32 + 31 - std::countl_zero(chunk.bits);
    if (high < -reach || low >= end + reach) continue;
    first = std::min(first, std::max(low, -reach));
    last = std::max(last, std::min(high, end + reach - 1));
  }
  sheet.before = static_cast<uint>(roundedUp(-first, step) * step);
  steps = roundedUp(sheet.before + last + 1, step);
  return withSlicesArranged(sheet, aspect);
}

int64_t widthOf(const Sheet& sheet) { return int64_t{sheet.across} * (sheet.columns + sheet.gapX) - sheet.gapX; }

int64_t heightOf(const Sheet& sheet) {
  return int64_t{roundedUp(sheet.slices, sheet.across)} * (sheet.rows + sheet.gapY) - sheet.gapY;
}

uint64_t cellsOf(const Sheet& sheet) { return Dim3{sheet.columns, sheet.rows, sheet.slices}.count(); }

std::optional<Spot> spotOf(const Sheet& sheet, int64_t element) {
  const auto cell = static_cast<uint64_t>(element + sheet.before);
  if (cell >= cellsOf(sheet)) return std::nullopt;
  const Dim3 place = Dim3{sheet.columns, sheet.rows, sheet.slices}.placeOf(cell);
  return Spot{int64_t{place.z % sheet.across} * (sheet.columns + sheet.gapX) + place.x,
              int64_t{place.z / sheet.across} * (sheet.rows + sheet.gapY) + place.y};
}

std::optional<int64_t> elementAt(const Sheet& sheet, Spot spot) {
  if (spot.x < 0 || spot.y < 0 || spot.x >= widthOf(sheet) || spot.y >= heightOf(sheet)) return std::nullopt;
  const uint cell = cellAt(sheet, static_cast<uint>(spot.x), static_cast<uint>(spot.y));
  return cell == kNone ? std::nullopt : std::optional(int64_t{cell} - sheet.before);
}

}  // namespace gridlens::render
