#pragma once

#include <memory>

#include "model/engine.hpp"

namespace gridlens::cpu {

std::unique_ptr<Engine> makeEngine();

}  // namespace gridlens::cpu
