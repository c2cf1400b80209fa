#pragma once

#include "ui/editor/text_cursor.hpp"
#include "ui/editor/text_layout.hpp"

namespace gridlens::ui {

// Applies this frame's keys and typed characters. `layout` is of the text as it is passed in.
void obeyEditingKeys(std::string& text, TextCursor& cursor, const TextLayout& layout, int rowsPerPage);

}  // namespace gridlens::ui
