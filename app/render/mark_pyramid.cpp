#include "render/mark_pyramid.hpp"

#include <cmath>
#include <utility>

namespace gridlens::render {
namespace {

constexpr int64_t kLongestSide = 4096;
constexpr int64_t kCellsAtOnce = 1 << 18;

int texelsFor(int64_t cells, uint level) { return static_cast<int>((cells - 1) >> level) + 1; }

// Colours play no part, so changing them must not start the work again.
Paint withoutColors(Paint paint) {
  paint.coloring = {};
  paint.planes.numbers = nullptr;
  Source& source = paint.source;
  source.hasNumbers = source.numberStride = source.numberOffset = source.numberBytes = source.numberKind = 0;
  return paint;
}

}  // namespace

void MarkPyramid::restart(const Paint& paint) {
  paint_ = paint;
  rowsDone_ = 0;
  const int64_t width = widthOf(paint.sheet), height = heightOf(paint.sheet);
  base_ = 1;
  while (texelsFor(std::max(width, height), base_) > kLongestSide) ++base_;
  if (levels_.empty()) levels_.emplace_back(std::vector<GLenum>{GL_R16UI});
  levels_.front().bind(texelsFor(width, base_), texelsFor(height, base_));
}

bool MarkPyramid::build(const Paint& paint, const PlaneStore& store, Shaders& shaders, Deadline deadline) {
  if (withoutColors(paint) != paint_) restart(withoutColors(paint));
  Surface& base = levels_.front();
  if (rowsDone_ >= base.height()) return true;

  base.bind();
  auto parts = store.bind(paint_, shaders);
  parts.emplace_back("find_marks.frag");
  shaders.use(parts);
  shaders.set(Block::Region, Region{.level = base_});
  const int64_t rowCost = (int64_t{base.width()} << 2 * base_) * (1 + paint.source.threadsPerCell / 16);
  glEnable(GL_SCISSOR_TEST);
  // The strips double, so a fast GPU is seldom waited for.
  int rows = static_cast<int>(std::max<int64_t>(1, kCellsAtOnce / rowCost));
  do {
    glScissor(0, rowsDone_, base.width(), rows);
    Shaders::coverTarget();
    glFinish();
    rowsDone_ += std::exchange(rows, rows * 2);
  } while (rowsDone_ < base.height() && !passed(deadline));
  glDisable(GL_SCISSOR_TEST);
  if (rowsDone_ < base.height()) return false;
  joinLevels(shaders);
  return true;
}

void MarkPyramid::joinLevels(Shaders& shaders) {
  shaders.use({"join_marks.frag"});
  size_t count = 1;
  for (; levels_[count - 1].width() > 1 || levels_[count - 1].height() > 1; ++count) {
    if (levels_.size() == count) levels_.emplace_back(std::vector<GLenum>{GL_R16UI});
    const Surface& finer = levels_[count - 1];
    levels_[count].bind(texelsFor(finer.width(), 1), texelsFor(finer.height(), 1));
    Shaders::bind(Unit::Flags, finer.texture());
    Shaders::coverTarget();
  }
  while (levels_.size() > count) levels_.pop_back();
}

MarkPyramid::Level MarkPyramid::levelOf(double cells) const {
  const auto last = static_cast<double>(levels_.size() - 1);
  const auto index = static_cast<int>(std::clamp(std::ceil(std::log2(cells)) - base_, 0.0, last));
  return {levels_[index].texture(), std::ldexp(1.0, index + static_cast<int>(base_))};
}

}  // namespace gridlens::render
