#include "cli/option_values.hpp"

#include <charconv>
#include <cmath>
#include <optional>

#include "base/error.hpp"
#include "render/picture.hpp"

namespace gridlens::cli {
namespace {

template <class Number>
std::optional<Number> numberIn(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace

uint64_t parseWhole(std::string_view text, uint64_t least, uint64_t most) {
  const auto number = numberIn<uint64_t>(text);
  if (!number || *number < least || *number > most) fail("'{}' is not a whole number from {} to {}", text, least, most);
  return *number;
}

double parseSeconds(std::string_view text) {
  constexpr double kMost = 1e6;
  const auto seconds = numberIn<double>(text);
  if (!seconds || !(*seconds > 0 && *seconds <= kMost))
    fail("'{}' is not a number of seconds above 0 and up to {}", text, kMost);
  return *seconds;
}

double parseStep(std::string_view text) {
  if (text == "end") return HUGE_VAL;
  const auto step = numberIn<double>(text);
  if (!step || !std::isfinite(*step) || *step < 0) fail("'{}' is neither a number from 0 on nor 'end'", text);
  return *step;
}

Dim3 parseDim3(std::string_view text, uint32_t omitted) {
  Dim3 size{omitted, omitted, omitted};
  std::string_view rest = text;
  for (int axis = 0; axis < 3; ++axis) {
    const size_t comma = rest.find(',');
    const auto number = numberIn<uint32_t>(rest.substr(0, comma));
    if (!number) break;
    size[axis] = *number;
    if (comma == std::string_view::npos) return size;
    rest.remove_prefix(comma + 1);
  }
  fail("'{}' is not X[,Y[,Z]]: one to three whole numbers from 0 to {}, such as 16,16", text, UINT32_MAX);
}

std::pair<int, int> parsePictureSize(std::string_view text) {
  const size_t cross = text.find('x');
  if (cross == std::string_view::npos) fail("'{}' is not WxH, such as 1600x900", text);
  const auto side = [](std::string_view digits) {
    return static_cast<int>(parseWhole(digits, render::kMinPictureSide, render::kMaxPictureSide));
  };
  return {side(text.substr(0, cross)), side(text.substr(cross + 1))};
}

std::pair<std::string, std::string> parseBinding(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals == 0 || equals + 1 == text.size())
    fail("'{}' is not NAME=VALUE", text);
  return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

}  // namespace gridlens::cli
