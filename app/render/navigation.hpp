#pragma once

#include "render/board.hpp"

namespace gridlens::render {

// Turns the mouse and requests into changes of the View. Cameras in the View jump to where they are going; those on
// screen glide after them.
class Navigation {
 public:
  // The camera on screen, a frame further along.
  Camera cameraOf(const Frame& frame, const View& view);

  // After the canvas's ImGui item. Returns what is under the pointer.
  std::optional<Hit> handleMouse(const Board& board, View& view, float scale);

  void flyTo(int array, const ElementSet& elements) { flight_ = {array, elements}; }
  void zoomBy(double factor) { zoom_ *= factor; }
  // Before the layout, and after it.
  void reveal(const Stage& stage, View& view) const;
  void serveRequests(const Board& board, View& view, float scale);

  void startFrame(float seconds);
  bool moving() const { return moving_ || flight_ || zoom_ != 1; }

 private:
  void drag(const PlacedPanel& placed, View& view, float scale);
  void zoom(const PlacedPanel& placed, View& view, Point about, double factor);

  std::map<std::string, Camera> cameras_;
  std::string dragged_;
  std::optional<std::pair<int, ElementSet>> flight_;
  double zoom_ = 1, easing_ = 1;
  bool moving_ = false;
};

}  // namespace gridlens::render
