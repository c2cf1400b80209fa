#pragma once

#include "render/painter.hpp"
#include "render/placed_panel.hpp"
#include "render/sheet_renderer.hpp"

namespace gridlens::render {

// The cells in sight as shapes, like those of the shaders. False, with nothing drawn, if they are too many.
bool drawVectorCells(Painter& painter, const Stage& stage, const PlacedPanel& placed, const Emphasis& emphasis);

}  // namespace gridlens::render
