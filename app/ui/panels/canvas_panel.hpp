#pragma once

#include "ui/context.hpp"

namespace gridlens::ui {

// The words of the lesson, notices, and the picture.
class CanvasPanel {
 public:
  void draw(Context& context);

 private:
  void showNewResults(Context& context);

  uint64_t shown_ = 0;  // Results::pictures.
};

}  // namespace gridlens::ui
