#pragma once

#include "render/mapping.hpp"
#include "render/stage.hpp"
#include "render/volume.hpp"

namespace gridlens::render {

// A panel as one frame shows it.
struct PlacedPanel {
  Frame frame;
  Mapping mapping;
  std::optional<Volume> volume;  // Set if it is shown as cubes.
  Paint paint;
  uint block = 0;  // Whose threads the Block panel shows.

  const Panel& panel() const { return *frame.panel; }
  Rect shown() const { return volume ? volume->rect : mapping.shown(); }

  // Nothing if it is out of sight. For a cube, a square about its middle.
  std::optional<Rect> rectOf(int64_t element) const;
  std::optional<int64_t> elementAt(Point point) const;
};

}  // namespace gridlens::render
