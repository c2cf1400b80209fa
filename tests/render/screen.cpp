#include "screen.hpp"

#include <imgui.h>

namespace gridlens::render {

Screen::Screen(const Content& content, DeviceUpload upload, Point size)
    : gui(static_cast<int>(size.x), static_cast<int>(size.y), true, 1), canvas(std::move(upload)), size_(size) {
  ImGui::GetIO().DeltaTime = 0.1F;
  canvas.show(content);
  settle();
}

void Screen::frame() {
  gui.frame([&] { canvas.draw(view, gui.theme(), size_); });
}

void Screen::settle() {
  do frame();
  while (canvas.animating());
  image = gui.image();
}

void Screen::moveTo(Point point) {
  ImGui::GetIO().AddMousePosEvent(point.x, point.y);
  frame();
  settle();
}

void Screen::drag(Point from, Point to, int button) {
  moveTo(from);
  ImGui::GetIO().AddMouseButtonEvent(button, true);
  frame();
  moveTo(to);
  ImGui::GetIO().AddMouseButtonEvent(button, false);
  settle();
}

void Screen::click(Point point) { drag(point, point); }

void Screen::wheel(Point point, float notches) {
  moveTo(point);
  ImGui::GetIO().AddMouseWheelEvent(0, notches);
  settle();
}

int Screen::count(const Rect& rect, Color color, int tolerance) const {
  const Rect area = rect.within(Rect::at({}, size_));
  int found = 0;
  for (auto y = static_cast<int>(area.top); y < static_cast<int>(area.bottom); ++y)
    for (auto x = static_cast<int>(area.left); x < static_cast<int>(area.right); ++x)
      found += difference(image.at(x, y), color) <= tolerance ? 1 : 0;
  return found;
}

int difference(Color a, Color b) {
  int greatest = 0;
  for (const int shift : {0, 8, 16})
    greatest = std::max(greatest, std::abs(static_cast<int>(a >> shift & 255) - static_cast<int>(b >> shift & 255)));
  return greatest;
}

}  // namespace gridlens::render
