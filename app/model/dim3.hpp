#pragma once

#include <cstdint>

namespace gridlens {

// A size or a place. Places are numbered x + y·Dx + z·Dx·Dy, for threads, blocks and elements alike.
struct Dim3 {
  uint32_t x = 1, y = 1, z = 1;

  // Saturates, so that an absurd launch cannot pass for a small one.
  uint64_t count() const {
    const uint64_t plane = uint64_t{x} * y;
    return z != 0 && plane > UINT64_MAX / z ? UINT64_MAX : plane * z;
  }
  uint64_t numberOf(Dim3 place) const { return place.x + x * (place.y + uint64_t{y} * place.z); }
  Dim3 placeOf(uint64_t number) const {
    return {static_cast<uint32_t>(number % x), static_cast<uint32_t>(number / x % y),
            static_cast<uint32_t>(number / x / y)};
  }
  uint32_t& operator[](int axis) { return axis == 0 ? x : (axis == 1 ? y : z); }
  uint32_t operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
  bool operator==(const Dim3&) const = default;
};

}  // namespace gridlens
