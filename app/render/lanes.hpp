#pragma once

#include "analysis/efficiency.hpp"
#include "render/painter.hpp"

namespace gridlens::render {

// One warp's 32 lanes, with lines to the 32-byte sectors or the banks that they touch. It fits any width from 240 on.
// The piles in the banks shrink, as far as they stay legible, to keep the whole within the height of `room`.
float lanesHeight(const Painter& painter, const analysis::Request& request, Rect room);
void drawLanes(Painter& painter, Rect room, const analysis::Request& request);

}  // namespace gridlens::render
