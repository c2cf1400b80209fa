#pragma once

#include "render/painter.hpp"
#include "render/stage.hpp"

namespace gridlens::render {

// A few swatches and what they mean.
struct LegendItem {
  std::string before;  // The text on each side.
  std::vector<Color> swatches;
  std::string after;
  uint marks = 0;  // Drawn on the swatches.
  bool isRamp = false;
};

// `coloring` is that of the main buffer, with as much detail as it shows.
std::vector<LegendItem> colorLegend(const Stage& stage, ColorMode mode, const Coloring& coloring);
std::vector<LegendItem> markLegend(const std::vector<const Panel*>& panels, const Palette& colors);

// Items run in lines from the top of the area.
float legendHeight(Painter& painter, const std::vector<LegendItem>& items, float width);
void drawLegend(Painter& painter, const std::vector<LegendItem>& items, Rect area);

}  // namespace gridlens::render
