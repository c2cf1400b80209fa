#pragma once

#include "render/layout.hpp"
#include "render/view.hpp"

namespace gridlens::render {

// Between a sheet's cells and the screen.
class Mapping {
 public:
  Mapping() = default;
  Mapping(const Frame& frame, const Camera& camera);

  double cell() const { return cell_; }
  double left() const { return left_; }
  double top() const { return top_; }
  const Rect& shown() const { return shown_; }  // The part of the sheet that is in sight.
  Spot firstSpot() const;
  Spot lastSpot() const;
  Spot spotAt(Point point) const;
  Rect rectOf(Spot from, Spot to) const;  // Both included.
  Rect rectOf(Spot spot) const { return rectOf(spot, spot); }

 private:
  double left_ = 0, top_ = 0, cell_ = 1;
  Spot end_;
  Rect shown_;
};

// Cameras that keep the sheet over its home, and stop at one cell.
Camera clamped(Camera camera, const Frame& frame);
Camera zoomedAt(Camera camera, const Frame& frame, Point point, double factor);
Camera panned(Camera camera, const Frame& frame, Point by);
Camera showing(const Frame& frame, Spot from, Spot to, double largestCell);

// Moves this share of the way, keeping still the point that a zoom is about.
Camera eased(const Camera& from, const Camera& to, double share);

}  // namespace gridlens::render
