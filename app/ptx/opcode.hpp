#pragma once

#include <string>
#include <string_view>

#include "ptx/type.hpp"

namespace gridlens::ptx {

// The operation of an instruction with its modifiers, such as "cvt.rzi.s32.f32".
class Opcode {
 public:
  Opcode() = default;
  Opcode(std::string text);
  Opcode(const char* text) : Opcode(std::string(text)) {}

  const std::string& text() const { return text_; }
  std::string_view name() const { return std::string_view(text_).substr(0, nameLength_); }  // "cvt"
  bool is(std::string_view mnemonic) const { return name() == mnemonic; }
  bool has(std::string_view modifier) const;       // Without its dot: "rzi".
  Type type() const { return type_; }              // The first type named.
  Type secondType() const { return secondType_; }  // The source type of cvt, set, slct, dp4a...
  Space space() const { return space_; }

  // The type that operand `index` is read or written as; operand 0 is the result.
  Type operandType(size_t index) const;

  // True if the result follows from the operands alone, and nothing else happens.
  bool isPure() const { return pure_; }
  bool usesCarry() const;

  bool operator==(const Opcode& other) const { return text_ == other.text_; }

 private:
  std::string text_;
  uint8_t nameLength_ = 0;
  Type type_ = Type::None;
  Type secondType_ = Type::None;
  Space space_ = Space::Generic;
  bool pure_ = false;
};

}  // namespace gridlens::ptx
