#pragma once

#include "ui/context.hpp"

namespace gridlens::ui {

// Run and Stop, and the list of launches. Nothing, unless the document is a whole program.
void drawProgramPanel(Context& context);

// What stands in the picture's place while a program has no launch to show.
std::string_view whyNoLaunch(const Context& context);

}  // namespace gridlens::ui
