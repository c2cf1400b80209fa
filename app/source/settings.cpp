#include "source/settings.hpp"

#include "base/error.hpp"
#include "source/numbers.hpp"
#include "source/text.hpp"

namespace gridlens::source {
namespace {

Number wholeIn(std::string_view piece, ptx::Type type, std::string_view text) {
  const auto number = parseNumber(piece);
  if (!number || !fits(*number, type)) fail("in \"{}\", \"{}\" is not a whole number in range", text, piece);
  return *number;
}

Input randomInput(std::string_view rest, std::string_view text) {
  Input input{.kind = Input::Kind::Random};
  const auto pieces = split(rest, "seed");
  if (pieces.size() > 1) input.seed = static_cast<uint64_t>(wholeIn(pieces[1], ptx::Type::U64, text));
  if (pieces[0].empty()) return input;
  const auto ends = split(pieces[0], "..");
  if (ends.size() != 2) fail("\"{}\" needs a range, as in \"random 0..9\"", text);
  input.low = wholeIn(ends[0], ptx::Type::S32, text);
  input.high = wholeIn(ends[1], ptx::Type::S32, text);
  if (input.low > input.high) fail("the range in \"{}\" is empty", text);
  return input;
}

}  // namespace

Shape parseShape(std::string_view text) {
  const std::string plain = replaced(lowered(text), "×", "x");
  const auto pieces = split(plain, "x");
  Shape shape{.rank = static_cast<int>(pieces.size())};
  for (int axis = 0; axis < shape.rank; ++axis) {
    const auto size = parseNumber(pieces[shape.rank - 1 - axis]);
    if (shape.rank > 3 || !size || *size < 1 || !fits(*size, ptx::Type::U32))
      fail("\"{}\" is not a shape: write [DEPTHx][ROWSx]COLUMNS, each from 1 to {}", text, UINT32_MAX);
    shape.size[axis] = static_cast<uint32_t>(*size);
  }
  return shape;
}

Input parseInput(std::string_view text) {
  text = trimmed(text);
  if (lowered(text).ends_with(".npy")) return {.kind = Input::Kind::File, .path = std::string(text)};
  if (text == "uninitialised" || text == "uninitialized") return {};
  if (const auto number = parseNumber(text)) return {.kind = Input::Kind::Constant, .low = *number};
  if (text == "random" || text.starts_with("random ")) return randomInput(text.substr(6), text);
  const auto pieces = split(text, "%");
  if (pieces[0] != "ramp" || pieces.size() > 2)
    fail("\"{}\" is not an input: write ramp, random, random 0..3, a number, uninitialised or FILE.npy", text);
  return {.kind = Input::Kind::Ramp,
          .period = pieces.size() == 2 ? static_cast<uint64_t>(wholeIn(pieces[1], ptx::Type::U32, text)) : 0};
}

}  // namespace gridlens::source
