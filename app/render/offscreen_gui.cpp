#include "render/offscreen_gui.hpp"

#include <imgui.h>
#include <imgui_impl_opengl3.h>

namespace gridlens::render {

OffscreenGui::OffscreenGui(int width, int height, bool dark, float scale)
    : previous_(ImGui::GetCurrentContext()), context_(ImGui::CreateContext()), width_(width), height_(height) {
  ImGui::SetCurrentContext(context_);
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.DisplaySize = {static_cast<float>(width), static_cast<float>(height)};
  ImGui_ImplOpenGL3_Init("#version 330 core");
  theme_ = {paletteOf(dark), loadFonts(), scale};
  applyStyle(theme_);
}

OffscreenGui::~OffscreenGui() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext(context_);
  ImGui::SetCurrentContext(previous_);
}

void OffscreenGui::frame(const std::function<void()>& draw) {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin("picture", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground);
  ImGui::PopStyleVar();
  draw();
  ImGui::End();
  ImGui::Render();

  const TargetKeeper keeper;
  surface_.bind(width_, height_);
  clearTo(theme_.colors.canvas);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

Image OffscreenGui::image() {
  const TargetKeeper keeper;
  surface_.bind();
  Image image{width_, height_, std::vector<Color>(static_cast<size_t>(width_) * height_)};
  // ImGui draws for a window, whose first row is at the bottom.
  for (int y = 0; y < height_; ++y)
    glReadPixels(0, height_ - 1 - y, width_, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                 &image.pixels[static_cast<size_t>(y) * width_]);
  return image;
}

}  // namespace gridlens::render
