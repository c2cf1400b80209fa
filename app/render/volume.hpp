#pragma once

#include <array>

#include "render/geometry.hpp"
#include "render/shader_types.hpp"
#include "render/view.hpp"

namespace gridlens::render {

using Triple = std::array<float, 3>;

// A 3-D buffer as boxes in space, without perspective. x runs right, y down and z away, one unit to a cell.
// A box is a block or several, with its cells painted on its faces; or one cell, once a few are pulled far apart.
struct Volume {
  Volume(Dim3 cells, Dim3 block, const Orbit& orbit, Rect area);

  Point project(Triple point) const;
  Triple centreOf(Dim3 cell) const;
  std::optional<Dim3> cellAt(Point point) const;  // The nearest.

  Dim3 size, box, boxes, boxesPerBlock;
  Triple boxGap{}, blockGap{}, extent{};
  Triple right{}, down{}, away{};  // The eye's axes.
  float cellSize = 1;              // On screen.
  Rect rect;

  bool operator==(const Volume&) const = default;

 private:
  float startOf(int axis, uint32_t index) const;
};

}  // namespace gridlens::render
