#pragma once

#include "ui/context.hpp"

namespace gridlens::ui {

class TopBar {
 public:
  void draw(Context& context);

 private:
  void drawFileMenu(Context& context);

  std::vector<Draft> drafts_;  // Read when the menu opens.
};

}  // namespace gridlens::ui
