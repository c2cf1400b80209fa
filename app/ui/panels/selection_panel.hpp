#pragma once

#include "ui/context.hpp"

namespace gridlens::ui {

// The selected element with its writers, or the selected thread or block; then what the kernel printed.
void drawSelectionPanel(Context& context);
bool selectionPanelIsIdle(const Context& context);  // It holds only a hint, and needs little room.

}  // namespace gridlens::ui
