#include "render/loader.hpp"

namespace gridlens::render {
namespace {

void addPlanes(std::vector<PlanePtr>& planes, const Stage* stage, ColorMode mode) {
  if (stage == nullptr) return;
  for (const Panel& panel : stage->panels())
    for (PlanePtr& plane : listOf(stage->paintOf(panel, stage->possibleMode(mode), paletteOf(true), 0).planes))
      planes.push_back(std::move(plane));
}

}  // namespace

void Loader::offer(Content content) {
  if (next_ && next_->content() == content) return;
  next_ = content.launch && content.trace ? std::make_shared<Stage>(std::move(content)) : nullptr;
  busy_ = true;
}

void Loader::advance(ColorMode mode, Deadline deadline) {
  if (!busy_ && mode == mode_) return;
  std::vector<PlanePtr> wanted;
  addPlanes(wanted, next_.get(), mode);
  std::vector<PlanePtr> kept = wanted;
  addPlanes(kept, shown_.get(), mode_);
  store_.keepOnly(kept);
  busy_ = !store_.load(wanted, deadline);
  if (busy_) return;
  shown_ = next_;
  mode_ = mode;
  store_.keepOnly(wanted);
}

}  // namespace gridlens::render
