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
  const uint64_t bits = bitsOf(number, type);
  const Number stored = exactNumberAt(type, reinterpret_cast<const std::byte*>(&bits));
  return isFloat(type) ? std::isfinite(stored) || !std::isfinite(number) : stored == number;
}

uint64_t bitsOf(Number number, Type type) {
  if (type == Type::F64) return std::bit_cast<uint64_t>(static_cast<double>(number));
  if (type == Type::F32) return std::bit_cast<uint32_t>(static_cast<float>(number));
  if (type == Type::F16) return std::bit_cast<uint16_t>(static_cast<_Float16>(number));
  if (isFloat(type)) return std::bit_cast<uint16_t>(static_cast<__bf16>(number));
  if (!(std::fabs(number) < 0x1p64L)) return 0;
  return number < 0 ? 0 - static_cast<uint64_t>(-number) : static_cast<uint64_t>(number);
}

void store(Number number, Type type, std::byte* into) {
  const uint64_t bits = bitsOf(number, type);
  std::memcpy(into, &bits, bytesOf(type));
}

}  // namespace gridlens::source
