#pragma once

#include <algorithm>

namespace gridlens::render {

// In ImGui's screen units, y down.
struct Point {
  float x = 0, y = 0;
  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  Point operator*(float factor) const { return {x * factor, y * factor}; }
};

struct Rect {
  float left = 0, top = 0, right = 0, bottom = 0;

  static Rect at(Point corner, Point size) { return {corner.x, corner.y, corner.x + size.x, corner.y + size.y}; }
  static Rect around(Point centre, float reach) { return at(centre, {}).grown(reach); }

  bool operator==(const Rect&) const = default;
  float width() const { return right - left; }
  float height() const { return bottom - top; }
  bool empty() const { return right <= left || bottom <= top; }
  Point corner() const { return {left, top}; }
  Point size() const { return {width(), height()}; }
  Point centre() const { return point(0.5F, 0.5F); }
  Point point(float across, float down) const { return {left + across * width(), top + down * height()}; }
  bool contains(Point p) const { return p.x >= left && p.x < right && p.y >= top && p.y < bottom; }
  Rect grown(float by) const { return {left - by, top - by, right + by, bottom + by}; }
  Rect within(const Rect& other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }
};

// 0 up to `from`, 1 from `to` on.
inline float fadeIn(double value, double from, double to) {
  return static_cast<float>(std::clamp((value - from) / (to - from), 0.0, 1.0));
}

}  // namespace gridlens::render
