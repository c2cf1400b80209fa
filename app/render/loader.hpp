#pragma once

#include <future>

#include "render/plane_store.hpp"

namespace gridlens::render {

// Brings new content and new colour modes on screen only once their planes are uploaded, so no frame waits for long
// and none shows half a picture.
class Loader {
 public:
  explicit Loader(DeviceUpload upload) : store_(std::move(upload)) {}

  void offer(Content content);
  void advance(ColorMode mode, Deadline deadline);

  const std::shared_ptr<const Stage>& stage() const { return shown_; }
  ColorMode mode() const { return mode_; }
  const PlaneStore& store() const { return store_; }
  bool busy() const { return busy_; }

 private:
  // True unless content is still being staged.
  bool stageOffer(Deadline deadline);

  PlaneStore store_;
  Content offered_;
  bool isNew_ = false;
  std::future<std::shared_ptr<const Stage>> staging_;  // Millions of faulty elements take more than a frame.
  std::shared_ptr<const Stage> shown_, next_;
  ColorMode mode_ = ColorMode::BlockAndThread;
  bool busy_ = false;
};

}  // namespace gridlens::render
