#pragma once

#include <imgui.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens::ui {

// Lets tests see the window. With GRIDLENS_FRAME_LOG=FOLDER each frame's texts and named rectangles go to
// FOLDER/frame.txt, and its pixels to FOLDER/frame.png if a file FOLDER/want-picture exists.
class FrameLog {
 public:
  explicit FrameLog(std::string folder) : folder_(std::move(folder)) {}

  void add(std::string_view name, ImVec2 low, ImVec2 high) { places_.push_back({std::string(name), low, high}); }
  bool wantsPicture() const;
  void write(const ImDrawData& frame);  // After drawing, before the swap.

  struct Place {
    std::string name;
    ImVec2 low, high;
  };

 private:
  std::string folder_;
  std::vector<Place> places_;
  uint64_t frames_ = 0;
};

// Names the last widget, or a rectangle, in the log. They do nothing without one.
void nameItem(std::string_view name);
void nameRectangle(std::string_view name, ImVec2 low, ImVec2 high);

}  // namespace gridlens::ui
