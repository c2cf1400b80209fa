#pragma once

#include "ui/context.hpp"

namespace gridlens::ui {

// Each buffer, with a popup for its shape and contents.
void drawBuffersPanel(Context& context);

}  // namespace gridlens::ui
