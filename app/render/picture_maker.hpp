#pragma once

#include "render/offscreen_gui.hpp"
#include "render/painter.hpp"

namespace gridlens::render {

// A Canvas off screen, between a title and, if something plays, a timeline. Throws Error for a size outside the limits.
class PictureMaker {
 public:
  PictureMaker(const Content& content, View view, const PictureOptions& options, const DeviceUpload& upload);

  // Draws until nothing moves.
  void draw(const Playback& playback);

  // Both give what was drawn last.
  Image image() { return gui_.image(); }
  void repaint(Painter& painter);

  const Theme& theme() const { return gui_.theme(); }

 private:
  Rect drawSurround(Painter& painter) const;  // Returns the canvas's place.
  void drawFooter(Painter& painter, Rect area) const;

  PictureOptions options_;
  Content content_;
  View view_;
  OffscreenGui gui_;
  Canvas canvas_;
  std::string sentence_;
};

}  // namespace gridlens::render
