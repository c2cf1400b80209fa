#pragma once

#include <deque>

#include "render/plane_store.hpp"

namespace gridlens::render {

// The marks of a sheet, joined over ever larger squares, so that one bad cell among millions is never lost.
// It is the only part of drawing that visits every cell, and is built only for sheets that have marks.
class MarkPyramid {
 public:
  struct Level {
    GLuint texture = 0;
    double cells = 0;  // To the side of a texel.
  };

  // Goes on building until the deadline. True once it is complete.
  bool build(const Paint& paint, const PlaneStore& store, Shaders& shaders, Deadline deadline);

  // The finest level whose texels span at least so many cells.
  Level levelOf(double cells) const;

 private:
  void restart(const Paint& paint);
  void joinLevels(Shaders& shaders);

  Paint paint_;
  std::deque<Surface> levels_;
  uint base_ = 0;
  int rowsDone_ = 0;
};

}  // namespace gridlens::render
