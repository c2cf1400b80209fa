#pragma once

#include <map>
#include <string>

#include "model/number.hpp"
#include "model/trace.hpp"

namespace gridlens::render {

// One number in each entry of a plane.
struct Numbers {
  PlanePtr plane;
  uint32_t stride = 0, offset = 0;
  ptx::Type type = ptx::Type::U32;
};

Numbers valuesOf(const ArrayTrace& array);  // Of a struct, its first field.

struct Range {
  double low = 0, high = 0;
  bool sampled = false;  // The plane is large, and there may be numbers beyond.
};

// Of the finite numbers. If `writers` is given, only of the elements that have one.
std::optional<Range> rangeOf(const Numbers& numbers, const Plane* writers, PlaneReader& reader);

std::string numberText(double number, int digits);
std::string valueText(const ArrayTrace& array, uint64_t element, int digits, PlaneReader& reader);
std::string valueText(const ptx::DataType& type, std::span<const std::byte> bytes, int digits);
std::string countText(uint64_t count);  // "65,536".

}  // namespace gridlens::render
