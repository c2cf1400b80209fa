#pragma once

#include "ui/context.hpp"

namespace gridlens::ui {

// Cards for how a program ended and for the findings of its host code and of all its launches.
// Returns false where the shown launch's own cards are due instead: for a kernel file, or a launch that was changed.
bool drawProgramFindings(Context& context);

}  // namespace gridlens::ui
