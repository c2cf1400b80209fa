#pragma once

#include "render/painter.hpp"
#include "render/stage.hpp"

namespace gridlens::render {

struct TooltipLine {
  enum class Role : uint8_t { Heading, Plain, Aside, Fault };
  std::string text;
  Role role = Role::Plain;
  Color swatch = 0;
};

// What there is to say about an element of a panel.
std::vector<TooltipLine> describe(const Stage& stage, const Panel& panel, const Paint& paint, int64_t element);

// `toTheLeft` keeps it off what is lit up on the right, if there is room.
void showTooltip(const std::vector<TooltipLine>& lines, const Theme& theme, bool toTheLeft = false);

}  // namespace gridlens::render
