#pragma once

#include <memory>

#include "gpu/device.hpp"

namespace gridlens::test {

// A GPU made of the CPU engine, so that the rewriter, the hooks and the slicing are tested where there is no GPU.
// It throws if the traced code itself touches memory that it was not given. `onLoad` sees every module.
std::shared_ptr<gpu::Device> emulatedDevice(uint32_t mostSharedBytes,
                                            std::function<void(const std::string&)> onLoad = {});

}  // namespace gridlens::test
