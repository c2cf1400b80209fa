#pragma once

#include "render/panel.hpp"
#include "render/theme.hpp"
#include "render/view.hpp"

namespace gridlens::render {

// The colour rules of shaders/colors.glsl, for text, legends and vector pictures.
Color colorOf(const Coloring& coloring, uint thread, float number, uint marks);
Color colorOfHue(uint hue, float shade = 0);
Color colorOfRamp(float share);
Color mixed(Color from, Color to, float share);
Color inkOn(Color background);

// Colours by block, with hues chosen so that the blocks that really are neighbours in these panels differ.
Coloring blockColoring(const Content& content, const std::vector<Panel>& panels);

// The same for another mode. The range of numbers and the greys are left to the caller.
Coloring withMode(Coloring coloring, ColorMode mode, Dim3 block);

// Leaves out what would be finer than the pixels, when a cell of the panel is so many pixels wide.
Coloring withDetail(Coloring coloring, const Launch& launch, const Panel& panel, double cellPixels);

// How many blocks share a hue: "8×8 blocks". Empty if each has its own.
std::string patchText(const Coloring& coloring, Dim3 grid);

}  // namespace gridlens::render
