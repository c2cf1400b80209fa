#pragma once

#include <functional>

#include "render/gl.hpp"
#include "render/picture.hpp"

struct ImGuiContext;

namespace gridlens::render {

// An ImGui context of its own that draws into a texture. It is the current one for as long as it lives.
class OffscreenGui {
 public:
  OffscreenGui(int width, int height, bool dark, float scale);
  ~OffscreenGui();
  OffscreenGui(const OffscreenGui&) = delete;
  OffscreenGui& operator=(const OffscreenGui&) = delete;

  const Theme& theme() const { return theme_; }

  // Calls `draw` inside a bare window that fills the picture.
  void frame(const std::function<void()>& draw);
  Image image();  // Of the last frame.

 private:
  ImGuiContext* previous_;
  ImGuiContext* context_;
  Theme theme_;
  Surface surface_{{GL_RGBA8}};
  int width_, height_;
};

}  // namespace gridlens::render
