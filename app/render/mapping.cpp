#include "render/mapping.hpp"

#include <cmath>

namespace gridlens::render {
namespace {

double homeCell(const Frame& frame) { return frame.home.width() / static_cast<double>(widthOf(frame.panel->sheet)); }

// Far off screen a float would lose the pixels, and nothing is seen there anyway.
float onScreen(double coordinate) { return static_cast<float>(std::clamp(std::ceil(coordinate - 0.5), -1e5, 1e5)); }

}  // namespace

Mapping::Mapping(const Frame& frame, const Camera& camera)
    : cell_(homeCell(frame) * camera.zoom), end_{widthOf(frame.panel->sheet), heightOf(frame.panel->sheet)} {
  left_ = frame.home.left + frame.home.width() * (0.5 - camera.x * camera.zoom);
  top_ = frame.home.top + frame.home.height() * (0.5 - camera.y * camera.zoom);
  shown_ = rectOf({0, 0}, {end_.x - 1, end_.y - 1}).within(frame.slot);
}

Spot Mapping::spotAt(Point point) const {
  return {static_cast<int64_t>(std::floor((point.x - left_) / cell_)),
          static_cast<int64_t>(std::floor((point.y - top_) / cell_))};
}

Spot Mapping::firstSpot() const {
  const Spot spot = spotAt(shown_.corner());
  return {std::clamp<int64_t>(spot.x, 0, end_.x - 1), std::clamp<int64_t>(spot.y, 0, end_.y - 1)};
}

Spot Mapping::lastSpot() const {
  const Spot spot = spotAt(shown_.point(1, 1));
  return {std::clamp<int64_t>(spot.x, 0, end_.x - 1), std::clamp<int64_t>(spot.y, 0, end_.y - 1)};
}

Rect Mapping::rectOf(Spot from, Spot to) const {
  const auto at = [&](double origin, int64_t cells) { return onScreen(origin + static_cast<double>(cells) * cell_); };
  return {at(left_, from.x), at(top_, from.y), at(left_, to.x + 1), at(top_, to.y + 1)};
}

Camera clamped(Camera camera, const Frame& frame) {
  const double largestCell = 0.8 * std::min(frame.slot.width(), frame.slot.height());
  camera.zoom = std::clamp(camera.zoom, 1.0, std::max(1.0, largestCell / homeCell(frame)));
  const double reach = 0.5 / camera.zoom;
  return {camera.zoom, std::clamp(camera.x, reach, 1 - reach), std::clamp(camera.y, reach, 1 - reach)};
}

Camera zoomedAt(Camera camera, const Frame& frame, Point point, double factor) {
  const double zoom = clamped({camera.zoom * factor}, frame).zoom;
  const Point offset = point - frame.home.centre();
  const double change = 1 / camera.zoom - 1 / zoom;
  return clamped(
      {zoom, camera.x + offset.x / frame.home.width() * change, camera.y + offset.y / frame.home.height() * change},
      frame);
}

Camera panned(Camera camera, const Frame& frame, Point by) {
  camera.x -= by.x / (frame.home.width() * camera.zoom);
  camera.y -= by.y / (frame.home.height() * camera.zoom);
  return clamped(camera, frame);
}

Camera showing(const Frame& frame, Spot from, Spot to, double largestCell) {
  const auto width = static_cast<double>(widthOf(frame.panel->sheet));
  const auto height = static_cast<double>(heightOf(frame.panel->sheet));
  const double fitting =
      0.85 * std::min(width / static_cast<double>(to.x - from.x + 1), height / static_cast<double>(to.y - from.y + 1));
  return clamped({std::min(fitting, largestCell / homeCell(frame)), static_cast<double>(from.x + to.x + 1) / 2 / width,
                  static_cast<double>(from.y + to.y + 1) / 2 / height},
                 frame);
}

Camera eased(const Camera& from, const Camera& to, double share) {
  const double ratio = to.zoom / from.zoom;
  const bool zooming = std::abs(ratio - 1) > 2e-3;
  if (!zooming && std::hypot(to.x - from.x, to.y - from.y) * to.zoom < 5e-4) return to;
  const double zoom = from.zoom * std::pow(ratio, share);
  if (zooming) share = (1 / zoom - 1 / from.zoom) / (1 / to.zoom - 1 / from.zoom);
  return {zoom, std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
}

}  // namespace gridlens::render
