#pragma once

#include "model/replay.hpp"
#include "render/mapping.hpp"

namespace gridlens::render {

// Takes the cameras of buffers whose cells are too small to read to where the followed block is at work.
// It moves one only when that place changes, so the user can look around meanwhile.
class FollowCamera {
 public:
  void aim(const Replay& replay, StepRange range, const Frame& frame, View& view, float scale);
  void release(View& view);  // Shows all of those buffers again.

 private:
  struct Aim {
    const Replay* replay = nullptr;
    Spot from, to;
    Rect home;
  };

  std::map<std::string, Aim> aims_;
};

}  // namespace gridlens::render
