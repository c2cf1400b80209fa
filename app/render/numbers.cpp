#include "render/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace gridlens::render {
namespace {

using ptx::Type;

// A pair of halves shows its first.
Type shownType(Type type) { return type == Type::F16x2 ? Type::F16 : (type == Type::Bf16x2 ? Type::Bf16 : type); }

std::string partText(uint64_t bits, const ptx::Part& part, int digits) {
  if (part.pointee) return fmt::format("{:#x}", bits);
  if (ptx::isFloat(part.type)) return numberText(numberFrom(bits, shownType(part.type)), digits);
  return gridlens::numberText(part.type, reinterpret_cast<const std::byte*>(&bits));
}

template <class BitsAt>
std::string partsText(const ptx::DataType& type, int digits, BitsAt bitsAt) {
  constexpr size_t kMostParts = 4;
  std::string text;
  for (const ptx::Part& part : std::span(type.parts).first(std::min(type.parts.size(), kMostParts)))
    text +=
        (text.empty() ? "" : ", ") + partText(bitsAt(part.offset, ptx::bytesOf(shownType(part.type))), part, digits);
  return type.parts.size() > kMostParts ? text + ", …" : text;
}

}  // namespace

Numbers valuesOf(const ArrayTrace& array) {
  if (array.type.parts.empty()) return {array.values, array.type.bytes, 0, Type::U8};
  const ptx::Part& part = array.type.parts.front();
  return {array.values, array.type.bytes, part.offset, shownType(part.type)};
}

std::optional<Range> rangeOf(const Numbers& numbers, const Plane* writers, PlaneReader& reader) {
  constexpr uint64_t kRuns = 16, kRun = 1024;
  if (!numbers.plane) return std::nullopt;
  const uint64_t count = numbers.plane->bytes() / numbers.stride;
  Range range{HUGE_VAL, -HUGE_VAL, count > kRuns * kRun};
  for (uint64_t i = 0; i < std::min(count, kRuns * kRun); ++i) {
    const uint64_t index = range.sampled ? i / kRun * (count - kRun) / (kRuns - 1) + i % kRun : i;
    if (writers != nullptr && reader.wordAt(*writers, index) == 0) continue;
    const uint64_t bits =
        reader.bitsAt(*numbers.plane, index * numbers.stride + numbers.offset, ptx::bytesOf(numbers.type));
    const double number = numberFrom(bits, numbers.type);
    if (!std::isfinite(number)) continue;
    range.low = std::min(range.low, number);
    range.high = std::max(range.high, number);
  }
  return range.low <= range.high ? std::optional(range) : std::nullopt;
}

std::string numberText(double number, int digits) {
  if (number == std::floor(number) && std::abs(number) < 1e9) return fmt::format("{:.0f}", number);
  return fmt::format("{:.{}g}", number, digits);
}

std::string valueText(const ArrayTrace& array, uint64_t element, int digits, PlaneReader& reader) {
  if (!array.values) return {};
  return partsText(array.type, digits, [&](uint32_t offset, uint32_t size) {
    return reader.bitsAt(*array.values, element * array.type.bytes + offset, size);
  });
}

std::string valueText(const ptx::DataType& type, std::span<const std::byte> bytes, int digits) {
  return partsText(type, digits, [&](uint32_t offset, uint32_t size) {
    uint64_t bits = 0;
    if (offset + size <= bytes.size()) std::memcpy(&bits, &bytes[offset], size);
    return bits;
  });
}

std::string countText(uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

}  // namespace gridlens::render
