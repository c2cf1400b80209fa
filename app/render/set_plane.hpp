#pragma once

#include "render/sheet.hpp"

namespace gridlens::render {

struct MarkedSet {
  uint mark = 0;
  const ElementSet* elements = nullptr;
};

// A byte of marks for each cell of the sheet, in a size that follows the sets: a table with the offset of each page
// of cells, then the pages. Pages without marks share one page of zeros. Null if all sets are empty.
PlanePtr setPlaneOf(const Sheet& sheet, std::span<const MarkedSet> sets);

uint marksIn(const Plane& setPlane, uint cell);

}  // namespace gridlens::render
