#include "source/numbers.hpp"

#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

#include "source/text.hpp"

namespace gridlens::source {
namespace {

using ptx::Type;

// The 16-bit floats differ only in how they share out their bits.
struct SmallFloat {
  explicit SmallFloat(Type type) : digits(type == Type::F16 ? 10 : 7), bias((1 << (14 - digits)) - 1) {}

  uint64_t infinity() const { return uint64_t{0x7fff} >> digits << digits; }
  uint64_t bitsOf(Number number) const {
    const uint64_t sign = std::signbit(number) ? 0x8000 : 0;
    if (!std::isfinite(number)) return std::isnan(number) ? 0x7fff : sign | infinity();
    const int exponent = std::max(std::ilogb(number), 1 - bias);
    const auto mantissa = static_cast<uint64_t>(std::nearbyint(std::scalbn(std::fabs(number), digits - exponent)));
    return sign | std::min(infinity(), (static_cast<uint64_t>(exponent + bias - 1) << digits) + mantissa);
  }
  Number valueOf(uint64_t bits) const {
    const uint64_t size = bits & 0x7fff;
    const int below = std::max(static_cast<int>(size >> digits), 1) - 1;
    Number value = std::scalbn(Number(size - (static_cast<uint64_t>(below) << digits)), below + 1 - bias - digits);
    if (size >= infinity()) value = size == infinity() ? INFINITY : NAN;
    return bits == size ? value : -value;
  }

  int digits;
  int bias;
};

Number valueOf(uint64_t bits, Type type) {
  if (type == Type::F64) return std::bit_cast<double>(bits);
  if (type == Type::F32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (isFloat(type)) return SmallFloat(type).valueOf(bits);
  const uint32_t spare = 64 - 8 * bytesOf(type);
  return isSigned(type) ? Number(static_cast<int64_t>(bits << spare) >> spare) : Number(bits << spare >> spare);
}

template <class T, class... Base>
std::optional<Number> parsed(std::string_view text, std::string_view suffixLetters, Base... base) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc() || text.find_first_not_of(suffixLetters, end - text.data()) != text.npos) return {};
  return value;
}

}  // namespace

std::optional<Number> parseNumber(std::string_view text) {
  text = trimmed(text);
  if (text == "true" || text == "false") return text == "true";
  const Number sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const bool isHex = text.starts_with("0x");
  auto size = parsed<uint64_t>(text.substr(isHex ? 2 : 0), "uUlL", isHex ? 16 : 10);
  if (!size && !text.starts_with('-')) size = parsed<double>(text, "fF");
  return size ? std::optional(sign * *size) : size;
}

std::string numberText(Number number) {
  return isWhole(number) && std::fabs(number) < 0x1p64L ? fmt::format("{:.0f}", number)
                                                        : fmt::format("{}", static_cast<double>(number));
}

bool isWhole(Number number) { return std::isfinite(number) && number == std::trunc(number); }

bool fits(Number number, Type type) {
  const Number stored = valueOf(bitsOf(number, type), type);
  return isFloat(type) ? std::isfinite(stored) || !std::isfinite(number) : stored == number;
}

uint64_t bitsOf(Number number, Type type) {
  if (type == Type::F64) return std::bit_cast<uint64_t>(static_cast<double>(number));
  if (type == Type::F32) return std::bit_cast<uint32_t>(static_cast<float>(number));
  if (isFloat(type)) return SmallFloat(type).bitsOf(number);
  if (!(std::fabs(number) < 0x1p64L)) return 0;
  return number < 0 ? 0 - static_cast<uint64_t>(-number) : static_cast<uint64_t>(number);
}

void store(Number number, Type type, std::byte* into) {
  const uint64_t bits = bitsOf(number, type);
  std::memcpy(into, &bits, bytesOf(type));
}

Number load(Type type, const std::byte* from) {
  uint64_t bits = 0;
  std::memcpy(&bits, from, bytesOf(type));
  return valueOf(bits, type);
}

}  // namespace gridlens::source
