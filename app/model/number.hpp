#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "ptx/type.hpp"

namespace gridlens {

// The number stored at `bytes`. 64-bit integers lose their low digits.
double numberAt(ptx::Type type, const std::byte* bytes);

// The same from the low bytes of `bits`.
double numberFrom(uint64_t bits, ptx::Type type);

// With every digit of a 64-bit integer.
long double exactNumberAt(ptx::Type type, const std::byte* bytes);

// Every digit that tells it from its neighbours: "0.1", "-7".
std::string numberText(ptx::Type type, const std::byte* bytes);

// One element: "7", or "{1, 2.5}" if it has several numbers.
std::string valueText(const ptx::DataType& type, const std::byte* bytes);

}  // namespace gridlens
