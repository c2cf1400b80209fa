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
  if (content == offered_) return;
  offered_ = std::move(content);
  isNew_ = busy_ = true;
}

bool Loader::stageOffer(Deadline deadline) {
  if (isNew_ && !staging_.valid()) {
    isNew_ = false;
    staging_ = std::async(std::launch::async, [content = offered_]() -> std::shared_ptr<const Stage> {
      return content.launch && content.trace ? std::make_shared<Stage>(content) : nullptr;
    });
  }
  if (staging_.valid() && staging_.wait_until(deadline) == std::future_status::ready) next_ = staging_.get();
  return !staging_.valid() && !isNew_;
}

void Loader::advance(ColorMode mode, Deadline deadline) {
  if (!busy_ && mode == mode_) return;
  const bool staged = stageOffer(deadline);
  std::vector<PlanePtr> wanted;
  addPlanes(wanted, next_.get(), mode);
  std::vector<PlanePtr> kept = wanted;
  addPlanes(kept, shown_.get(), mode_);
  store_.keepOnly(kept);
  const bool loaded = store_.load(wanted, deadline);
  busy_ = !staged || !loaded;
  if (!loaded) return;
  shown_ = next_;
  mode_ = mode;
  store_.keepOnly(wanted);
}

}  // namespace gridlens::render
