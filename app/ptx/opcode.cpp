#include "ptx/opcode.hpp"

#include <algorithm>
#include <unordered_set>

namespace gridlens::ptx {
namespace {

bool isArithmetic(std::string_view name) {
  static const std::unordered_set<std::string_view> kNames{
      "abs",   "add",  "and",   "bfe",   "bfi",  "bfind", "bmsk", "brev",      "clz",      "cnot", "copysign",
      "cos",   "cvt",  "div",   "dp2a",  "dp4a", "ex2",   "fma",  "fns",       "lg2",      "lop3", "mad",
      "mad24", "max",  "min",   "mov",   "mul",  "mul24", "neg",  "not",       "or",       "popc", "prmt",
      "rcp",   "rem",  "rsqrt", "sad",   "selp", "set",   "setp", "shf",       "shl",      "shr",  "sin",
      "slct",  "sqrt", "sub",   "szext", "tanh", "testp", "xor",  "vabsdiff2", "vabsdiff4"};
  return kNames.contains(name);
}

Space spaceNamed(std::string_view name) {
  if (name == "global") return Space::Global;
  if (name.starts_with("shared")) return Space::Shared;
  if (name == "local") return Space::Local;
  if (name == "const") return Space::Constant;
  return name.starts_with("param") ? Space::Param : Space::Generic;
}

Type widened(Type type) { return static_cast<Type>(static_cast<int>(type) + 1); }

// Calls `visit` with each modifier until it returns true.
template <class Visit>
bool anyModifier(std::string_view text, Visit visit) {
  for (size_t dot = text.find('.'); dot != std::string_view::npos;) {
    const size_t next = text.find('.', dot + 1);
    if (visit(text.substr(dot + 1, next - dot - 1))) return true;
    dot = next;
  }
  return false;
}

}  // namespace

Opcode::Opcode(std::string text) : text_(std::move(text)) {
  nameLength_ = static_cast<uint8_t>(std::min({text_.find('.'), text_.size(), size_t{255}}));
  anyModifier(text_, [this](std::string_view modifier) {
    if (const Type type = typeNamed(modifier); type != Type::None) {
      if (type_ == Type::None)
        type_ = type;
      else if (secondType_ == Type::None)
        secondType_ = type;
    } else if (space_ == Space::Generic) {
      space_ = spaceNamed(modifier);
    }
    return false;
  });
  pure_ = isArithmetic(name()) && !usesCarry();
}

bool Opcode::has(std::string_view modifier) const {
  return anyModifier(text_, [modifier](std::string_view own) { return own == modifier; });
}

bool Opcode::usesCarry() const { return is("addc") || is("subc") || is("madc") || has("cc"); }

Type Opcode::operandType(size_t index) const {
  if (is("cvt")) return index == 0 ? type_ : (index == 3 ? Type::B32 : secondType_);
  if (is("setp") || is("testp")) return index == 0 || index == 3 ? Type::Pred : type_;
  if (is("set")) return index == 0 ? type_ : (index == 3 ? Type::Pred : secondType_);
  if (is("selp")) return index == 3 ? Type::Pred : type_;
  if (is("slct")) return index == 3 ? secondType_ : type_;
  if (is("shl") || is("shr") || is("bfe")) return index >= 2 ? Type::U32 : type_;
  if (is("bfi")) return index >= 3 ? Type::U32 : type_;
  if (is("popc") || is("clz") || is("bfind")) return index == 0 ? Type::U32 : type_;
  const bool narrowInteger = type_ >= Type::U8 && type_ <= Type::S64 && bytesOf(type_) < 8;
  if (narrowInteger && (index == 0 || index == 3) && has("wide")) return widened(type_);
  return type_;
}

}  // namespace gridlens::ptx
