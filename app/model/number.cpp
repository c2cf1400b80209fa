#include "model/number.hpp"

#include <fmt/ranges.h>

#include <bit>
#include <cstring>

namespace gridlens {
namespace {

template <class T>
T load(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class Use>
auto withNumber(ptx::Type type, const std::byte* bytes, Use use) {
  using enum ptx::Type;
  switch (type) {
    case S8: return use(load<int8_t>(bytes));
    case S16: return use(load<int16_t>(bytes));
    case S32: return use(load<int32_t>(bytes));
    case S64: return use(load<int64_t>(bytes));
    case B16:
    case U16: return use(load<uint16_t>(bytes));
    case B32:
    case U32: return use(load<uint32_t>(bytes));
    case B64:
    case U64: return use(load<uint64_t>(bytes));
    case F16:
    case F16x2: return use(static_cast<float>(load<_Float16>(bytes)));
    case Bf16:
    case Bf16x2: return use(std::bit_cast<float>(uint32_t{load<uint16_t>(bytes)} << 16));
    case F32: return use(load<float>(bytes));
    case F64: return use(load<double>(bytes));
    default: return use(load<uint8_t>(bytes));
  }
}

}  // namespace

double numberAt(ptx::Type type, const std::byte* bytes) {
  return withNumber(type, bytes, [](auto number) { return static_cast<double>(number); });
}

double numberFrom(uint64_t bits, ptx::Type type) { return numberAt(type, reinterpret_cast<const std::byte*>(&bits)); }

long double exactNumberAt(ptx::Type type, const std::byte* bytes) {
  return withNumber(type, bytes, [](auto number) { return static_cast<long double>(number); });
}

std::string numberText(ptx::Type type, const std::byte* bytes) {
  return withNumber(type, bytes, [](auto number) { return fmt::format("{}", number); });
}

std::string valueText(const ptx::DataType& type, const std::byte* bytes) {
  std::vector<std::string> numbers;
  numbers.reserve(type.parts.size());
  for (const ptx::Part& part : type.parts) numbers.push_back(numberText(part.type, bytes + part.offset));
  return numbers.size() == 1 ? numbers.front() : fmt::format("{{{}}}", fmt::join(numbers, ", "));
}

}  // namespace gridlens
