#include <optional>

#include "base/error.hpp"
#include "ptx/flow.hpp"
#include "ptx/passes.hpp"

namespace gridlens::ptx {
namespace {

int64_t wrappingSum(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
}

int64_t extended(int64_t bits, Type type) {
  const uint32_t spare = 64 - 8 * bytesOf(type);
  const uint64_t high = static_cast<uint64_t>(bits) << spare;
  return isSigned(type) ? static_cast<int64_t>(high) >> spare : static_cast<int64_t>(high >> spare);
}

bool isInteger(Type type) { return type > Type::Pred && !isFloat(type); }

// What a pure instruction gives, where that is plain from its operands. Only what forms addresses is folded.
std::optional<Operand> folded(const Instruction& instruction) {
  const Opcode& opcode = instruction.opcode;
  const Operand& a = instruction.sources[0];
  if (!isInteger(opcode.type()) || opcode.has("sat")) return std::nullopt;
  if (opcode.is("cvt") && isInteger(opcode.secondType()) && instruction.sources.size() == 1) {
    if (a.isImmediate()) return Operand::immediate(extended(extended(a.value, opcode.secondType()), opcode.type()));
    if (a.isSymbol() && bytesOf(opcode.type()) == 8) return a;  // A shared array's address passes through 32 bits.
  }
  if (instruction.sources.size() != 2) return std::nullopt;
  const Operand& b = instruction.sources[1];
  const bool isSum = opcode.is("add") || (opcode.is("or") && a.isSymbol() && (a.value & b.value) == 0);
  if ((isSum || opcode.is("or") || opcode.is("shl") || opcode.is("shr")) && b == Operand::immediate(0)) return a;
  if (opcode.is("or") && a == Operand::immediate(0)) return b;
  if (!b.isImmediate()) return std::nullopt;
  if (isSum && (a.isSymbol() || a.isImmediate())) return Operand{a.kind, a.index, wrappingSum(a.value, b.value)};
  if (!a.isImmediate()) return std::nullopt;
  const auto left = static_cast<uint64_t>(a.value);
  const auto right = static_cast<uint64_t>(b.value);
  if (opcode.is("shl") && right < 64) return Operand::immediate(static_cast<int64_t>(left << right));
  if (opcode.is("mul") && opcode.has("lo")) return Operand::immediate(static_cast<int64_t>(left * right));
  return std::nullopt;
}

class Propagation {
 public:
  explicit Propagation(Code& code)
      : code_(code), uses_(registerUses(code)), copies_(code.registers.size()), versions_(code.registers.size()) {}

  // The blocks stand in an order where a fixed register is set before it is used, so one pass does it.
  void run() {
    for (Instruction& instruction : code_.instructions) {
      if (instruction.isLabel()) ++block_;
      forEachInput(instruction, [this](Operand& input) { input = resolved(input); });
      if (instruction.guard && !instruction.guard.isRegister()) decideGuard(instruction);
      foldGuard(instruction);
      if (instruction.opcode.isPure()) fold(instruction);
      for (const Operand& result : instruction.results) {
        ++versions_[result.index];
        copies_[result.index] = {};
      }
      if (instruction.opcode.is("mov")) remember(instruction.results[0], instruction.sources[0]);
    }
  }

 private:
  // A copy holds everywhere if both sides are fixed; else within its block, until the original changes.
  struct Copy {
    Operand original;
    bool everywhere = false;
    int block = 0;
    int version = 0;
  };

  Operand resolved(const Operand& operand) const {
    if (!operand.isRegister()) return operand;
    const Copy& copy = copies_[operand.index];
    if (!copy.original) return operand;
    const bool unchanged = !copy.original.isRegister() || versions_[copy.original.index] == copy.version;
    return copy.everywhere || (copy.block == block_ && unchanged) ? copy.original : operand;
  }

  void remember(const Operand& result, const Operand& original) {
    if (result == original || (!original.isRegister() && !isFixed(original, uses_))) return;
    if (original.isRegister() && code_.bytesOf(original) != code_.bytesOf(result)) return;
    copies_[result.index] = {original, isFixed(result, uses_) && isFixed(original, uses_), block_,
                             original.isRegister() ? versions_[original.index] : 0};
  }

  static void decideGuard(Instruction& instruction) {
    const bool runs = (instruction.guard.value != 0) != instruction.guardNegated;
    instruction.guard = {};
    instruction.guardNegated = false;
    if (!runs) instruction = {};
  }

  void foldGuard(Instruction& instruction) const {
    if (!instruction.guard || !isFixed(instruction.guard, uses_)) return;
    const Instruction& definition = code_.instructions[uses_[instruction.guard.index].definedAt];
    if (!definition.opcode.is("not") || !definition.sources[0].isRegister() || !isFixed(definition.sources[0], uses_))
      return;
    instruction.guard = definition.sources[0];
    instruction.guardNegated = !instruction.guardNegated;
  }

  void fold(Instruction& instruction) const {
    const uint32_t bytes = code_.bytesOf(instruction.results[0]);
    if (const auto value = folded(instruction); value && bytes >= 2) {
      instruction.opcode = fmt::format("mov.b{}", bytes * 8);
      instruction.sources = {*value};
    }
  }

  Code& code_;
  std::vector<RegisterUse> uses_;
  std::vector<Copy> copies_;
  std::vector<int> versions_;
  int block_ = 0;
};

void dropDeadCode(Code& code) {
  std::vector<std::vector<const Instruction*>> definitions(code.registers.size());
  std::vector<const Instruction*> needed;
  const auto isRemovable = [](const Instruction& one) { return one.opcode.isPure() || one.opcode.is("arg"); };
  for (const Instruction& instruction : code.instructions) {
    if (isRemovable(instruction))
      definitions[instruction.results[0].index].push_back(&instruction);
    else
      needed.push_back(&instruction);
  }
  std::vector<bool> used(code.registers.size());
  while (!needed.empty()) {
    const Instruction* instruction = needed.back();
    needed.pop_back();
    forEachInput(*instruction, [&](const Operand& input) {
      if (!input.isRegister() || used[input.index]) return;
      used[input.index] = true;
      needed.insert(needed.end(), definitions[input.index].begin(), definitions[input.index].end());
    });
  }
  std::erase_if(code.instructions, [&](const Instruction& one) {
    return one.opcode.text().empty() || (isRemovable(one) && !used[one.results[0].index]);
  });
}

}  // namespace

void simplify(Code& code) {
  Propagation(code).run();
  dropDeadCode(code);
}

}  // namespace gridlens::ptx
