#include "render/picture.hpp"

#include <imgui.h>
#include <png.h>

#include <cmath>

#include "base/error.hpp"
#include "render/offscreen_gui.hpp"
#include "render/painter.hpp"

namespace gridlens::render {
namespace {

// Returns its height.
float drawTitle(Painter& painter, const PictureOptions& options) {
  if (options.title.empty() && options.subtitle.empty()) return 0;
  Point at{painter.scaled(16), painter.scaled(28)};
  at.x += painter.text(at, options.title, {Face::Strong, kTitleSize + 3, painter.colors().text}, kLeft);
  painter.text(at + Point{painter.scaled(16), painter.scaled(1.5F)}, options.subtitle,
               {Face::Code, kCodeSize + 1, painter.colors().muted}, kLeft);
  return std::round(painter.scaled(40));
}

float scaleFor(const PictureOptions& options) {
  if (options.scale > 0) return options.scale;
  const float fitting = std::min(options.width / 1280.0F, options.height / 720.0F);
  return fitting < 1 ? std::clamp(fitting * 1.5F, 0.6F, 1.0F) : std::floor(fitting * 4) / 4;
}

}  // namespace

void writePng(const Image& image, const std::string& path) {
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<png_uint_32>(image.width),
                .height = static_cast<png_uint_32>(image.height),
                .format = PNG_FORMAT_RGBA};
  if (png_image_write_to_file(&png, path.c_str(), 0, image.pixels.data(), 0, nullptr) == 0)
    fail("cannot write {}: {}", path, png.message);
}

Image drawPicture(const Content& content, const View& view, const PictureOptions& options, const DeviceUpload& upload) {
  const auto [shorter, longer] = std::minmax(options.width, options.height);
  if (shorter < kMinPictureSide || longer > kMaxPictureSide)
    fail("a picture of {}x{} is not possible: each side must be from {} to {} pixels", options.width, options.height,
         kMinPictureSide, kMaxPictureSide);
  OffscreenGui gui(options.width, options.height, options.dark, scaleFor(options));
  Canvas canvas(upload);
  canvas.show(content);
  View shown = view;
  do {
    gui.frame([&] {
      ImGuiPainter painter(gui.theme(), ImGui::GetWindowDrawList());
      const float top = drawTitle(painter, options);
      ImGui::SetCursorPos({0, top});
      canvas.draw(shown, gui.theme(), {static_cast<float>(options.width), static_cast<float>(options.height) - top});
    });
  } while (canvas.animating());
  return gui.image();
}

}  // namespace gridlens::render
