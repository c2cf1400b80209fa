#pragma once

#include "analysis/efficiency.hpp"
#include "render/painter.hpp"

namespace gridlens::render {

// One warp's 32 lanes, with lines to the 32-byte sectors or the banks that they touch. It fits any width from 240 on.
float lanesHeight(const Painter& painter, const analysis::Request& request, float width);
void drawLanes(Painter& painter, Point corner, float width, const analysis::Request& request);

}  // namespace gridlens::render
