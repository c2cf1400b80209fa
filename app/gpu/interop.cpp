#include "gpu/interop.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "base/error.hpp"
#include "gpu/driver.hpp"

namespace gridlens::gpu {

struct Interop::State {
  const Driver& cuda = driver();
  Stream stream;
  std::map<unsigned, CUgraphicsResource> registered;
};

Interop::Interop() : state_(std::make_unique<State>()) {
  constexpr int kAllDevices = 1;
  const Driver& cuda = state_->cuda.enter();
  std::array<CUdevice, 16> devices{};
  unsigned count = 0;
  const CUresult result = cuda.cuGLGetDevices(&count, devices.data(), devices.size(), kAllDevices);
  if (result == CUDA_ERROR_OPERATING_SYSTEM || result == CUDA_ERROR_NOT_SUPPORTED)
    fail("CUDA cannot share memory with OpenGL on this system");
  if (result != CUDA_SUCCESS || std::count(devices.begin(), devices.begin() + count, cuda.device) == 0)
    fail("OpenGL does not draw on the GPU that runs CUDA");
}

Interop::~Interop() {
  for (const auto& [buffer, resource] : state_->registered) state_->cuda.enter().cuGraphicsUnregisterResource(resource);
}

void Interop::copy(const Plane& plane, unsigned glBuffer) {
  const Driver& cuda = state_->cuda.enter();
  if (!state_->registered.contains(glBuffer)) {
    CUgraphicsResource resource = nullptr;
    cuda.check(cuda.cuGraphicsGLRegisterBuffer(&resource, glBuffer, CU_GRAPHICS_REGISTER_FLAGS_WRITE_DISCARD),
               "share an OpenGL buffer");
    state_->registered[glBuffer] = resource;
  }
  CUgraphicsResource& resource = state_->registered[glBuffer];
  cuda.check(cuda.cuGraphicsMapResources(1, &resource, state_->stream), "map an OpenGL buffer");
  CUdeviceptr address = 0;
  size_t bytes = 0;
  CUresult result = cuda.cuGraphicsResourceGetMappedPointer_v2(&address, &bytes, resource);
  if (result == CUDA_SUCCESS && bytes < plane.bytes()) result = CUDA_ERROR_INVALID_VALUE;
  if (result == CUDA_SUCCESS)
    result = cuda.cuMemcpyDtoDAsync_v2(address, plane.deviceAddress(), plane.bytes(), state_->stream);
  cuda.check(cuda.cuGraphicsUnmapResources(1, &resource, state_->stream), "unmap an OpenGL buffer");
  cuda.check(result, "fill an OpenGL buffer");
  state_->stream.finish("fill an OpenGL buffer");  // The plane's memory may be reused as soon as we return.
}

void Interop::forget(unsigned glBuffer) {
  if (const auto entry = state_->registered.extract(glBuffer))
    state_->cuda.enter().cuGraphicsUnregisterResource(entry.mapped());
}

}  // namespace gridlens::gpu
