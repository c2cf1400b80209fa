#pragma once

#include "ui/context.hpp"

namespace gridlens::ui {

class Upload;

void drawStatusLine(Context& context, const Upload& upload);

}  // namespace gridlens::ui
