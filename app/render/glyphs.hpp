#pragma once

#include "render/painter.hpp"
#include "render/shader_types.hpp"

namespace gridlens::render {

// Marks that only the animation has.
constexpr uint kBeingRead = 0x10000, kConstantFill = 0x20000, kWaiting = 0x40000;

// A cell's marks as vectors, like those of shaders/glyphs.glsl.
void drawMarks(Painter& painter, Rect cell, uint marks);

}  // namespace gridlens::render
