#pragma once

#include <memory>
#include <string>

#include "model/engine.hpp"

namespace gridlens::gpu {

// Throws Error with one line on why there is no usable GPU: no driver, or a driver or card too old.
std::unique_ptr<Engine> makeEngine();

// "driver for CUDA 13.0, compute capability 9.0, 80 GiB". Throws as makeEngine does.
std::string describeDriver();

}  // namespace gridlens::gpu
