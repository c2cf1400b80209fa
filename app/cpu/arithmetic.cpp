#include "cpu/arithmetic.hpp"

#include <algorithm>
#include <ranges>
#include <vector>

#include "cpu/arithmetic_forms.hpp"

namespace gridlens::cpu {
namespace arithmetic {
namespace {

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (const auto piece : std::views::split(text, separator)) pieces.emplace_back(piece.begin(), piece.end());
  return pieces;
}

uint8_t outcomesOf(const ptx::Opcode& opcode) {
  if (!opcode.is("setp") && !opcode.is("set")) return 0;
  // By outcomes: "lt" is kLess, "eq" kEqual, "le" both...
  constexpr std::array<std::string_view, 15> kNames{"",    "lt",  "eq",  "le",  "gt",  "ne",  "ge", "num",
                                                    "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"};
  for (size_t outcomes = 1; outcomes < kNames.size(); ++outcomes)
    if (opcode.has(kNames[outcomes])) return outcomes;
  if (opcode.has("lo")) return kLess;
  if (opcode.has("ls")) return kLess | kEqual;
  return opcode.has("hi") ? kGreater : kGreater | kEqual;
}

Combine combineOf(const ptx::Opcode& opcode) {
  if (opcode.has("and")) return Combine::And;
  if (opcode.has("or")) return Combine::Or;
  return opcode.has("xor") ? Combine::Xor : Combine::None;
}

Rounding roundingOf(const ptx::Opcode& opcode) {
  if (opcode.has("rz") || opcode.has("rzi")) return Rounding::Zero;
  if (opcode.has("rm") || opcode.has("rmi")) return Rounding::Down;
  return opcode.has("rp") || opcode.has("rpi") ? Rounding::Up : Rounding::Nearest;
}

Mode modeOf(const ptx::Opcode& opcode) {
  Mode mode{};
  mode.type = opcode.type();
  mode.secondType = opcode.secondType();
  mode.outcomes = outcomesOf(opcode);
  mode.combine = combineOf(opcode);
  mode.rounding = roundingOf(opcode);
  mode.toIntegral = opcode.has("rni") || opcode.has("rzi") || opcode.has("rmi") || opcode.has("rpi");
  mode.ftz = opcode.has("ftz");
  mode.sat = opcode.has("sat");
  mode.relu = opcode.has("relu");
  mode.keepsNan = opcode.has("NaN");
  mode.clamp = opcode.has("clamp");
  mode.hi = opcode.has("hi");
  mode.shiftAmount = opcode.has("shiftamt");
  return mode;
}

// Inline assembly may give modifiers in any order; only that of the types matters.
bool isReordering(const ptx::Opcode& opcode, const std::string& form) {
  return form.size() == opcode.text().size() && form.starts_with(opcode.name()) &&
         std::ranges::is_permutation(split(form, '.'), split(opcode.text(), '.')) &&
         ptx::Opcode(form).type() == opcode.type();
}

Loop loopFor(const ptx::Opcode& opcode) {
  const auto& loops = allForms().loops();
  auto found = loops.find(opcode.text());
  if (found == loops.end())
    found = std::ranges::find_if(loops, [&](const auto& entry) { return isReordering(opcode, entry.first); });
  return found == loops.end() ? Loop{} : found->second;
}

}  // namespace

void Forms::expand(const std::string& start, std::string_view rest, Loop loop) {
  if (rest.empty()) {
    loops_.try_emplace(start, loop);
    return;
  }
  std::string_view choices = rest.substr(0, rest.find('.'));
  rest.remove_prefix(std::min(choices.size() + 1, rest.size()));
  if (choices.ends_with('?')) {
    choices.remove_suffix(1);
    expand(start, rest, loop);
  }
  for (const std::string_view choice : split(choices, '|'))
    expand(start + (start.empty() ? "" : ".") + std::string(choice), rest, loop);
}

const Forms& allForms() {
  static const Forms kForms = [] {
    Forms forms;
    for (const auto add :
         {addIntegerForms, addBitForms, addFloatForms, addHalfForms, addComparisonForms, addConversionForms})
      add(forms);
    return forms;
  }();
  return kForms;
}

}  // namespace arithmetic

Arithmetic arithmeticFor(const ptx::Opcode& opcode, size_t sources) {
  const arithmetic::Loop loop = arithmetic::loopFor(opcode);
  if (loop.run == nullptr || loop.sources != sources) return {};
  return {loop.run, std::bit_cast<uint32_t>(arithmetic::modeOf(opcode))};
}

}  // namespace gridlens::cpu
