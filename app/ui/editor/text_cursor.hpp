#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace gridlens::ui {

// Places in UTF-8 text, as byte offsets.
size_t lineStart(std::string_view text, size_t at);
size_t lineEnd(std::string_view text, size_t at);
size_t nextCharacter(std::string_view text, size_t at);
size_t previousCharacter(std::string_view text, size_t at);
size_t nextWord(std::string_view text, size_t at);
size_t previousWord(std::string_view text, size_t at);
bool isWordByte(char byte);

// A caret and its selection, and the edits made there.
struct TextCursor {
  size_t caret = 0;
  size_t anchor = 0;

  size_t low() const { return std::min(caret, anchor); }
  size_t high() const { return std::max(caret, anchor); }
  bool selects() const { return caret != anchor; }

  void moveTo(size_t at, bool selecting = false);
  void selectWord(std::string_view text);
  // After a change from elsewhere, such as undo: goes to the end of what changed.
  void follow(std::string_view before, std::string_view after);

  void replace(std::string& text, std::string_view with);
  void breakLine(std::string& text);  // Keeps the indentation.
  void indent(std::string& text, bool outwards);
};

}  // namespace gridlens::ui
