#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/number.hpp"

namespace gridlens::source {

// Wide enough for every 64-bit integer and every double.
using Number = long double;

std::optional<Number> parseNumber(std::string_view text);  // As C writes it: "-3", "0x10", "2.5f", "true".
std::string numberText(Number number);
bool isWhole(Number number);

// Whether `type` can hold it. Floats may round, but not overflow.
bool fits(Number number, ptx::Type type);

// What a field gets for a number. As in C, a bool is true for all but 0.
inline Number convertedFor(const ptx::Part& part, Number number) { return part.isBool ? Number(number != 0) : number; }

// The bits of a number as a `type`. Integers wrap.
uint64_t bitsOf(Number number, ptx::Type type);
void store(Number number, ptx::Type type, std::byte* into);

}  // namespace gridlens::source
