#pragma once

#include <optional>

#include "model/trace.hpp"
#include "render/shader_types.hpp"

namespace gridlens::render {

// A place on a sheet, in cells from its top left corner.
struct Spot {
  int64_t x = 0, y = 0;
};

// Slices are set side by side until the whole is about `aspect` times as wide as high.
Sheet sheetOf(Dim3 size, uint64_t count, double aspect);

// Whether something of this size is a line, or so thin that it is better shown wrapped like one.
bool needsWrapping(Dim3 size);

// A line of elements in rows that hold a whole number of units, or a whole part of one.
// Rows no longer than `leastColumns` are never cut.
Sheet wrappedSheet(uint64_t count, uint32_t unit, uint32_t leastColumns);

// Adds rows, or slices, for those of the elements that lie outside but near.
Sheet withGhosts(Sheet sheet, const ElementSet& outside, double aspect);

int64_t widthOf(const Sheet& sheet);
int64_t heightOf(const Sheet& sheet);
uint64_t cellsOf(const Sheet& sheet);
std::optional<Spot> spotOf(const Sheet& sheet, int64_t element);
std::optional<int64_t> elementAt(const Sheet& sheet, Spot spot);

}  // namespace gridlens::render
