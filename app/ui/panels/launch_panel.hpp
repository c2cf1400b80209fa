#pragma once

#include "ui/context.hpp"

namespace gridlens::ui {

// Grid, block and dynamic shared memory.
class LaunchPanel {
 public:
  void draw(Context& context);

 private:
  void drawDimensions(Context& context, bool isBlock);

  bool unlocked_ = false;  // block.x and block.y may differ, though the kernel wants them equal.
  uint64_t document_ = 0;
};

}  // namespace gridlens::ui
