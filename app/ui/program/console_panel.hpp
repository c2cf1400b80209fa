#pragma once

#include "ui/context.hpp"

namespace gridlens::ui {

// A program's output, and a line for its standard input while it runs.
class ConsolePanel {
 public:
  static float height(const Context& context, float most);  // Little output takes little room.
  void draw(Context& context);

 private:
  void drawInput(Context& context);

  std::string typed_;
};

}  // namespace gridlens::ui
