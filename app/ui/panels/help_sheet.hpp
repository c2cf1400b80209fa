#pragma once

#include "ui/context.hpp"

namespace gridlens::ui {

void drawHelpSheet(Context& context);

}  // namespace gridlens::ui
