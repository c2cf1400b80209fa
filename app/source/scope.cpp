#include "source/scope.hpp"

#include "model/limits.hpp"
#include "source/text.hpp"

namespace gridlens::source {
namespace {

constexpr size_t kMaxChain = 32;

// The axis of a name such as "block.y", if it starts with `prefix`.
std::optional<int> axisOf(std::string_view name, std::string_view prefix) {
  if (name.size() != prefix.size() + 1 || !name.starts_with(prefix) || name.back() < 'x' || name.back() > 'z')
    return {};
  return name.back() - 'x';
}

}  // namespace

Value Scope::operator()(const Header::Formula& formula) {
  try {
    return evaluate(formula.text, [this](const std::string& name) { return valueOf(name); });
  } catch (const CompileError&) {
    throw;
  } catch (const Error& error) {
    throw CompileError(path_, formula.line, error.what());
  }
}

bool Scope::knows(const std::string& name) const {
  return axisOf(name, "block.") || axisOf(name, "grid.") || named(header_.parameters, name);
}

Value Scope::valueOf(const std::string& name) {
  if (const auto known = known_.find(name); known != known_.end()) return known->second;
  if (!knows(name)) fail("there is no parameter {}; there are {}", name, listed(namesOf(header_.parameters)));
  if (!pending_.insert(name).second) fail("{} depends on itself", name);
  if (pending_.size() > kMaxChain) fail("{} is at the end of more than {} formulas", name, kMaxChain);

  Value value;
  if (const auto axis = axisOf(name, "block.")) {
    value.number = possibleBlock()[*axis];
  } else if (const auto gridAxis = axisOf(name, "grid.")) {
    if (!grid) fail("a macro or the block cannot depend on {}", name);
    value.number = std::max(grid()[*gridAxis], 1U);
  } else {
    value = parameterValue(*named(header_.parameters, name));
  }
  pending_.erase(name);
  return known_[name] = value;
}

Value Scope::parameterValue(const Header::Parameter& parameter) {
  const auto typed = settings_.values.find(parameter.name);
  if (typed == settings_.values.end()) return (*this)(parameter.value);
  const auto number = parseNumber(typed->second);
  if (!number) fail("{} is set to \"{}\", which is not a number", parameter.name, typed->second);
  return {*number, isWhole(*number)};
}

uint32_t Scope::sizeOf(const Header::Formula& formula, std::string_view what) {
  const Number size = (*this)(formula).number;
  if (!fits(size, ptx::Type::U32))
    fail("{} comes to {} = {}; it must be a whole number, not negative and at most {}", what, formula.text,
         numberText(size), UINT32_MAX);
  return static_cast<uint32_t>(size);
}

Dim3 Scope::sizeOf(const std::vector<Header::Formula>& axes, std::string_view what) {
  Dim3 size;
  for (int axis = 0; axis < std::ssize(axes); ++axis) size[axis] = sizeOf(axes[axis], what);
  return size;
}

// While the user has set a tile's size but no block, the block follows the tile.
Dim3 Scope::block() {
  if (settings_.block) return *settings_.block;
  Dim3 block = sizeOf(header_.block, "the block");
  for (const Header::Parameter& parameter : header_.parameters) {
    if (parameter.value.text != "block.x" || !parameter.isMacro || !settings_.values.contains(parameter.name)) continue;
    block.x = sizeOf(Header::Formula{parameter.name}, "the block");
    if (tiesBlockAxes(header_)) block.y = block.x;
  }
  return block;
}

Dim3 Scope::possibleBlock() { return isPossibleBlock(block()) ? block() : sizeOf(header_.block, "the block"); }

bool isPossibleBlock(Dim3 block) {
  return block.count() >= 1 && block.count() <= kMaxBlockThreads && block.z <= kMaxBlock.z;
}

bool tiesBlockAxes(const Header& header) {
  for (const Header::Constraint& constraint : header.constraints)
    for (const std::string_view condition : split(constraint.holds.text, "&&"))
      if (isOneOf(replaced(condition, " ", ""), {"block.x==block.y", "block.y==block.x"})) return true;
  return false;
}

}  // namespace gridlens::source
