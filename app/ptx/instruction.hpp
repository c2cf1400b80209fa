#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "ptx/opcode.hpp"

namespace gridlens::ptx {

struct Operand {
  enum class Kind : uint8_t { None, Register, Immediate, Symbol, Special, Label, Function };

  Kind kind = Kind::None;
  int32_t index = 0;  // Which register, variable, special register, label or function.
  int64_t value = 0;  // The bits of an immediate; the offset from a symbol.

  static Operand reg(int32_t index) { return {Kind::Register, index, 0}; }
  static Operand immediate(int64_t value) { return {Kind::Immediate, 0, value}; }
  static Operand symbol(int32_t index, int64_t offset = 0) { return {Kind::Symbol, index, offset}; }
  static Operand label(int32_t index) { return {Kind::Label, index, 0}; }

  bool isRegister() const { return kind == Kind::Register; }
  bool isImmediate() const { return kind == Kind::Immediate; }
  bool isSymbol() const { return kind == Kind::Symbol; }
  explicit operator bool() const { return kind != Kind::None; }
  auto operator<=>(const Operand&) const = default;
};

enum class Special : uint8_t {
  TidX,
  TidY,
  TidZ,
  NtidX,
  NtidY,
  NtidZ,
  CtaidX,
  CtaidY,
  CtaidZ,
  NctaidX,
  NctaidY,
  NctaidZ,
  LaneId,
  WarpId,
  LanemaskEq,
  LanemaskLe,
  LanemaskLt,
  LanemaskGe,
  LanemaskGt,
  SmId,
  NsmId,
  Clock,
  Clock64,
  GlobalTimer,
  DynamicSharedBytes,
  Count
};

std::string_view nameOf(Special special);  // "%tid.x"
inline Operand special(Special which) { return {Operand::Kind::Special, static_cast<int32_t>(which), 0}; }

struct Location {
  int32_t file = 0;  // Index into the files of the module or kernel.
  int32_t line = 0;
  int32_t column = 0;
  auto operator<=>(const Location&) const = default;
};

// Beside PTX's own instructions there are these of ours:
//   label L            a branch target
//   arg.type r         r is the launch's argument bytes at `offset`
//   note v             named variable `offset` now holds v
//   fault              this thread is at fault, as its site says
//   print format, args the device's printf
// In a loaded Kernel, accesses are generic and move one number, a symbol is its generic address, barriers are
// `barrier` and `barrier.popc count, predicate`, __syncwarp is `syncwarp mask`, and only `bra` and `fault` have guards.
struct Instruction {
  Opcode opcode;
  std::vector<Operand> results;
  std::vector<Operand> sources;  // A memory access has its address first.
  int64_t offset = 0;            // Added to that address.
  Operand guard;                 // A predicate register; none if it always runs.
  bool guardNegated = false;
  int32_t site = -1;  // Index into Kernel::sites.
  Location location;

  bool isLabel() const { return opcode.is("label"); }
  bool isBranch() const { return opcode.is("bra"); }
  bool isAccess() const { return opcode.is("ld") || opcode.is("st") || opcode.is("atom") || opcode.is("red"); }
  int32_t target() const { return sources[0].index; }
};

// Straight-line code with labels, and the types of its registers.
struct Code {
  std::vector<Instruction> instructions;
  std::vector<Type> registers;
  int32_t labels = 0;

  Operand newRegister(Type type) {
    registers.push_back(type);
    return Operand::reg(static_cast<int32_t>(registers.size()) - 1);
  }
  Operand newLabel() { return Operand::label(labels++); }
  uint32_t bytesOf(const Operand& operand) const;  // 8 for immediates and symbols.
};

}  // namespace gridlens::ptx
