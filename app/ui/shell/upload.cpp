#include "ui/shell/upload.hpp"

#include "base/error.hpp"

namespace gridlens::ui {

render::DeviceUpload Upload::hook() {
  const auto copy = [this](const Plane& plane, unsigned glBuffer) {
    try {
      if (usesInterop()) interop_->copy(plane, glBuffer);
    } catch (const Error& error) {
      failure_ = error.what();
    }
    return usesInterop();
  };
  const auto forget = [this](unsigned glBuffer) {
    if (interop_) interop_->forget(glBuffer);
  };
  return {copy, forget};
}

void Upload::choose(bool forceCopy) {
  forced_ = forceCopy;
  if (forced_ || interop_ || !failure_.empty()) return;
  try {
    interop_ = std::make_unique<gpu::Interop>();
  } catch (const Error& error) {
    failure_ = error.what();
  }
}

}  // namespace gridlens::ui
