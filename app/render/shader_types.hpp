#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace gridlens::render {

using uint = uint32_t;

#define RULE inline
#include "shaders/types.glsl"
#undef RULE

// GLSL's structs cannot declare a comparison.
template <class Block>
bool sameBits(const Block& a, const Block& b) {
  return std::ranges::equal(std::as_bytes(std::span(&a, 1)), std::as_bytes(std::span(&b, 1)));
}

}  // namespace gridlens::render
