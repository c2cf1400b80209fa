#pragma once

#include "ui/context.hpp"

namespace gridlens::ui {

// A slider and a field for each scalar argument, macro and size.
void drawArgumentsPanel(Context& context);

}  // namespace gridlens::ui
