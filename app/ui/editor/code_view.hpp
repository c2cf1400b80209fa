#pragma once

#include <map>

#include "ui/editor/syntax.hpp"
#include "ui/editor/text_cursor.hpp"
#include "ui/editor/text_layout.hpp"
#include "ui/widgets.hpp"

namespace gridlens::ui {

struct LineMark {
  Color dot = 0;
  std::string tip;   // Of the dot.
  std::string note;  // Shown below the line.
  bool lit = false;
  std::optional<bool> barrierOn;  // The line gets a switch.
};

// Highlighted, editable source that fills the rest of the current window. The caller owns the text, and its undo.
class CodeView {
 public:
  struct Changes {
    std::optional<std::string> text;
    std::optional<int> barrierLine;  // Its switch was clicked.
    std::optional<int> hoveredLine;
  };

  Changes draw(const Widgets& widgets, const render::Theme& theme, const std::string& text,
               const std::map<int, LineMark>& marks);
  void showLine(int line) { lineToShow_ = shownLine_ = line; }
  void revealLine(int line) { lineToShow_ = line; }  // Without lighting it.
  void unlightLine() { shownLine_ = 0; }

 private:
  class Painter;

  void analyse();
  void layOut(int columns);
  void obeyMouse(size_t at);

  std::string text_;
  std::vector<Token> tokens_;
  TextLayout layout_;
  int columns_ = 0;  // 0 when the layout is out of date.
  TextCursor cursor_;
  TextLayout::Fold header_{};
  bool folded_ = true;
  bool fresh_ = true;
  bool editing_ = false;
  bool followCaret_ = false;
  std::optional<int> lineToShow_;
  int shownLine_ = 0;  // Lit until the next click or edit.
};

}  // namespace gridlens::ui
