#pragma once

#include "render/painter.hpp"
#include "render/shader_types.hpp"

namespace gridlens::render {

// A cell's marks as vectors, like those of shaders/glyphs.glsl.
void drawMarks(Painter& painter, Rect cell, uint marks);

}  // namespace gridlens::render
