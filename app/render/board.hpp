#pragma once

#include "render/placed_panel.hpp"

namespace gridlens::render {

// An element of a panel.
struct Hit {
  const PlacedPanel* placed = nullptr;
  int64_t element = 0;
};

// All panels as one frame shows them: the mapping between cells, threads and blocks and the screen.
struct Board {
  const Stage* stage = nullptr;
  std::vector<PlacedPanel> panels;

  const PlacedPanel* find(Panel::Kind kind, int array = -1) const;  // A shared array counts as a buffer.
  const PlacedPanel* panelNear(Point point) const;                  // The one whose slot holds the point.
  const PlacedPanel* mainPanel() const;                             // The first output, or else the first panel.

  // Which element of this panel stands for the target.
  std::optional<int64_t> elementOf(const PlacedPanel& placed, const Target& target) const;
  Target targetOf(const Hit& hit) const;
  // The target as it is in this launch: a cell with its writer of now, and nothing that no longer exists.
  Target refreshed(const Target& target) const;

  std::optional<Rect> rectOf(Cell cell) const;
  std::optional<Rect> rectOfThread(uint32_t thread) const;
  std::optional<Rect> rectOfBlock(uint32_t block) const;
};

}  // namespace gridlens::render
