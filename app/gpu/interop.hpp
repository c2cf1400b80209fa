#pragma once

#include <memory>

#include "model/plane.hpp"

namespace gridlens::gpu {

// Moves planes from CUDA's memory into OpenGL buffers without passing through the host.
// Make, use and destroy it on the thread whose OpenGL context is current.
class Interop {
 public:
  // Throws Error with one line on why this OpenGL context cannot share memory with the GPU engine.
  Interop();
  ~Interop();
  Interop(const Interop&) = delete;
  Interop& operator=(const Interop&) = delete;

  // Fills the start of the buffer from a plane with a device address. Throws Error if the driver refuses.
  // The buffer stays registered with CUDA until `forget`, which must come before it is resized or deleted.
  void copy(const Plane& plane, unsigned glBuffer);
  void forget(unsigned glBuffer);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gridlens::gpu
