#include "ptx/print.hpp"

#include "base/error.hpp"

namespace gridlens::ptx {

std::string textOf(const Operand& operand, Type type) {
  switch (operand.kind) {
    case Operand::Kind::Register: return fmt::format("%v{}", operand.index);
    case Operand::Kind::Label: return fmt::format("$L{}", operand.index);
    case Operand::Kind::Special: return std::string(nameOf(static_cast<Special>(operand.index)));
    case Operand::Kind::Symbol: return fmt::format("variable{}+{}", operand.index, operand.value);
    case Operand::Kind::Immediate: break;
    default: return "_";
  }
  const auto bits = static_cast<uint64_t>(operand.value);
  if (type == Type::F32) return fmt::format("0f{:08X}", static_cast<uint32_t>(bits));
  if (type == Type::F64) return fmt::format("0d{:016X}", bits);
  if (type == Type::Pred) return bits != 0 ? "1" : "0";
  const uint32_t spare = type == Type::None ? 0 : 64 - 8 * bytesOf(type);
  return fmt::format("0x{:x}", bits << spare >> spare);
}

std::string textOf(const Instruction& instruction) {
  if (instruction.isLabel()) return textOf(instruction.sources[0]) + ":";
  std::string text;
  if (instruction.guard) text = fmt::format("@{}{} ", instruction.guardNegated ? "!" : "", textOf(instruction.guard));
  text += instruction.opcode.text();
  const char* separator = " ";
  for (const Operand& result : instruction.results) text += std::exchange(separator, "|") + textOf(result);
  if (!instruction.results.empty()) separator = ", ";
  for (size_t i = 0; i < instruction.sources.size(); ++i) {
    const Operand& source = instruction.sources[i];
    text += std::exchange(separator, ", ");
    if (i == 0 && instruction.isAccess())
      text += fmt::format("[{}+{}]", textOf(source), instruction.offset);
    else
      text += textOf(source, instruction.opcode.isPure() || instruction.opcode.usesCarry() || instruction.isAccess()
                                 ? instruction.opcode.operandType(i + 1)
                                 : Type::B32);
  }
  return text + ";";
}

}  // namespace gridlens::ptx
