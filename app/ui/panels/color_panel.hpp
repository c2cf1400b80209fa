#pragma once

#include "ui/context.hpp"

namespace gridlens::ui {

// What the colours and the numbers in the cells stand for.
void drawColorPanel(Context& context);

}  // namespace gridlens::ui
