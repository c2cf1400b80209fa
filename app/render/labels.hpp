#pragma once

#include "render/painter.hpp"
#include "render/placed_panel.hpp"

namespace gridlens::render {

// The title, with the notes on what lies outside. Returns the place of the name.
Rect drawHeading(Painter& painter, const Stage& stage, const PlacedPanel& placed);

// `marked` is the element whose row and column stand out.
void drawAxes(Painter& painter, const Stage& stage, const PlacedPanel& placed, std::optional<int64_t> marked);

// The size, before scaling, of so many characters in a cell so wide on screen. 0 if they would be too small to read.
float cellTextSize(Painter& painter, float cell, size_t length);

// Values and indices, in as many lines as the cells have room for.
void drawCellTexts(Painter& painter, const Stage& stage, const PlacedPanel& placed, CellText wanted);

}  // namespace gridlens::render
