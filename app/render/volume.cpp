#include "render/volume.hpp"

#include <cmath>

namespace gridlens::render {
namespace {

constexpr uint64_t kMostCubes = 4096, kMostBoxes = 512;
constexpr float kCellsPart = 0.4F;  // Of Orbit::spread.

float dot(const Triple& a, const Triple& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Dim3 covering(Dim3 size, Dim3 box) {
  return {(size.x - 1) / box.x + 1, (size.y - 1) / box.y + 1, (size.z - 1) / box.z + 1};
}

Dim3 boxFor(Dim3 size, Dim3 block, float spread) {
  if (size.count() <= kMostCubes && spread > kCellsPart) return {};
  while (size.count() > kMostCubes && covering(size, block).count() > kMostBoxes) {
    const Dim3 boxes = covering(size, block);
    block[boxes.x >= std::max(boxes.y, boxes.z) ? 0 : (boxes.y >= boxes.z ? 1 : 2)] *= 2;
  }
  return block;
}

}  // namespace

Volume::Volume(Dim3 cells, Dim3 block, const Orbit& orbit, Rect area) : size(cells), rect(area) {
  for (int axis = 0; axis < 3; ++axis) block[axis] = std::clamp(block[axis], 1U, size[axis]);
  box = boxFor(size, block, orbit.spread);
  boxes = covering(size, box);
  const bool single = box.count() == 1;
  boxesPerBlock = single ? block : Dim3{};
  // Blocks part first, and then their cells.
  const auto unit = static_cast<float>(std::cbrt((single ? block : box).count()));
  for (int axis = 0; axis < 3; ++axis) {
    boxGap[axis] = single ? 1.6F * std::max(orbit.spread - kCellsPart, 0.0F) : 0;
    blockGap[axis] = orbit.spread * std::max(0.9F * unit, 2.0F);
    const uint32_t last = boxes[axis] - 1;
    extent[axis] = startOf(axis, last) + static_cast<float>(size[axis] - last * box[axis]);
  }
  const float yawSin = std::sin(orbit.yaw), yawCos = std::cos(orbit.yaw);
  const float pitchSin = std::sin(orbit.pitch), pitchCos = std::cos(orbit.pitch);
  right = {yawCos, 0, -yawSin};
  down = {-pitchSin * yawSin, pitchCos, -pitchSin * yawCos};
  away = {pitchCos * yawSin, pitchSin, pitchCos * yawCos};
  // The same for every yaw, so that the cubes keep their size as they turn.
  const float width = std::hypot(extent[0], extent[2]);
  const float height = extent[1] * std::abs(pitchCos) + width * std::abs(pitchSin);
  cellSize = orbit.zoom * std::min(0.86F * rect.width() / width, 0.9F * rect.height() / height);
}

float Volume::startOf(int axis, uint32_t index) const {
  return boxStart(index, boxesPerBlock[axis], static_cast<float>(box[axis]), boxGap[axis], blockGap[axis]);
}

Point Volume::project(Triple point) const {
  for (int axis = 0; axis < 3; ++axis) point[axis] -= extent[axis] / 2;
  return rect.centre() + Point{dot(point, right), dot(point, down)} * cellSize;
}

Triple Volume::centreOf(Dim3 cell) const {
  Triple centre{};
  for (int axis = 0; axis < 3; ++axis)
    centre[axis] = startOf(axis, cell[axis] / box[axis]) + static_cast<float>(cell[axis] % box[axis]) + 0.5F;
  return centre;
}

std::optional<Dim3> Volume::cellAt(Point point) const {
  const Point offset = (point - rect.centre()) * (1 / cellSize);
  std::optional<Dim3> nearest;
  float nearestDepth = HUGE_VALF;
  for (uint64_t number = 0; number < boxes.count(); ++number) {
    const Dim3 index = boxes.placeOf(number);
    Triple origin{}, sides{};  // The ray's, from the box's corner; the box's.
    float enters = -HUGE_VALF, leaves = HUGE_VALF;
    for (int axis = 0; axis < 3; ++axis) {
      origin[axis] = extent[axis] / 2 + offset.x * right[axis] + offset.y * down[axis] - startOf(axis, index[axis]);
      sides[axis] = static_cast<float>(std::min(box[axis], size[axis] - index[axis] * box[axis]));
      const float a = -origin[axis] / away[axis], b = (sides[axis] - origin[axis]) / away[axis];
      enters = std::max(enters, std::min(a, b));
      leaves = std::min(leaves, std::max(a, b));
    }
    if (enters > leaves || enters >= nearestDepth) continue;
    nearestDepth = enters;
    nearest = Dim3{};
    for (int axis = 0; axis < 3; ++axis)
      (*nearest)[axis] = index[axis] * box[axis] +
                         static_cast<uint32_t>(std::clamp(origin[axis] + enters * away[axis], 0.0F, sides[axis] - 1));
  }
  return nearest;
}

}  // namespace gridlens::render
