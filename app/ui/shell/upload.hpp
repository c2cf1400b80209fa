#pragma once

#include <memory>
#include <string>

#include "gpu/interop.hpp"
#include "render/canvas.hpp"

namespace gridlens::ui {

// How a GPU's results reach OpenGL: through interop while that works, else through the host.
class Upload {
 public:
  render::DeviceUpload hook();  // For a Canvas, which this must outlive.

  // Call it each frame once the GPU engine runs.
  void choose(bool forceCopy);
  bool usesInterop() const { return interop_ && !forced_ && failure_.empty(); }
  std::string whyCopy() const { return forced_ ? "interop is switched off" : failure_; }

 private:
  std::unique_ptr<gpu::Interop> interop_;
  bool forced_ = false;
  std::string failure_;
};

}  // namespace gridlens::ui
