#include <algorithm>

#include "base/error.hpp"
#include "ptx/flow.hpp"
#include "ptx/passes.hpp"

namespace gridlens::ptx {
namespace {

// Copying a variable that was never set is harmless, so the doubt passes on to the copy.
bool onlyCopies(const Instruction& instruction) {
  return instruction.opcode.is("mov") || instruction.opcode.is("shfl");
}

std::vector<bool> doubtfulRegisters(const Code& code, std::vector<bool> doubtful) {
  for (bool changed = true; changed;) {
    changed = false;
    for (const Instruction& instruction : code.instructions) {
      if (!onlyCopies(instruction) || !instruction.sources[0].isRegister()) continue;
      if (doubtful[instruction.sources[0].index] && !doubtful[instruction.results[0].index])
        changed = doubtful[instruction.results[0].index] = true;
    }
  }
  return doubtful;
}

// The user's name for what each register holds, from the notes.
std::vector<std::string> namesOfRegisters(const Kernel& kernel) {
  std::vector<std::string> names(kernel.code.registers.size());
  for (const Instruction& instruction : kernel.code.instructions)
    if (instruction.opcode.is("note") && instruction.sources[0].isRegister())
      names[instruction.sources[0].index] = kernel.values[instruction.offset].name;
  return names;
}

// A struct is copied to a local variable or a parameter whole, with the fields that are not set yet.
bool storesLocally(const Kernel& kernel, const Instruction& instruction) {
  if (!instruction.opcode.is("st") || !instruction.sources[0].isSymbol()) return false;
  const Space space = kernel.variables[instruction.sources[0].index].space;
  return space == Space::Local || space == Space::Param;
}

// Setting a bit field masks its word and puts it back, also the first time.
bool setsBitField(const std::vector<Instruction>& all, size_t at) {
  const Instruction& mask = all[at];
  if (!(mask.opcode.is("and") || mask.opcode.is("bfi")) || !mask.sources.back().isImmediate()) return false;
  const Operand& word = mask.sources[mask.opcode.is("bfi") && mask.sources.size() > 1 ? 1 : 0];
  return std::any_of(all.data() + at, all.data() + std::min(at + 6, all.size()),
                     [&](const Instruction& next) { return next.opcode.is("mov") && next.results[0] == word; });
}

}  // namespace

void checkUnsetRegisters(Kernel& kernel) {
  Code& code = kernel.code;
  const auto unset = mayBeUnset(code);
  const auto doubtful = doubtfulRegisters(code, unset);
  const auto names = namesOfRegisters(kernel);
  const auto original = std::exchange(code.instructions, {});
  Location location = kernel.location;
  const auto emit = [&](Instruction instruction) {
    instruction.location = location;
    code.instructions.push_back(std::move(instruction));
  };

  // Each doubtful register gets a predicate that says whether it is set, and starts as 0 on both engines.
  std::vector<Operand> isSet(doubtful.size());
  for (int32_t index = 0; index < std::ssize(doubtful); ++index) {
    if (doubtful[index]) isSet[index] = code.newRegister(Type::Pred);
    if (!unset[index]) continue;
    const Type type =
        code.registers[index] == Type::Pred ? Type::Pred : bitsType(std::max(2U, bytesOf(code.registers[index])));
    emit({"mov.pred", {isSet[index]}, {Operand::immediate(0)}});
    emit({fmt::format("mov.{}", nameOf(type)), {Operand::reg(index)}, {Operand::immediate(0)}});
  }
  const auto flagOf = [&](const Operand& operand) { return operand.isRegister() ? isSet[operand.index] : Operand(); };

  for (const Instruction& instruction : original) {
    location = instruction.location;
    const bool copies = onlyCopies(instruction);
    if (!copies && !setsBitField(original, &instruction - original.data()) && !instruction.opcode.is("note") &&
        instruction.site != kPlumbing && !storesLocally(kernel, instruction)) {
      forEachInput(instruction, [&](const Operand& input) {
        if (!flagOf(input)) return;
        const int32_t site =
            addSite(kernel, {.kind = SiteKind::UnsetVariable, .location = location, .name = names[input.index]});
        emit({"fault", {}, {}, 0, flagOf(input), true, site});
      });
    }
    Operand inherited = copies ? flagOf(instruction.sources[0]) : Operand();
    if (inherited && instruction.opcode.is("shfl")) {  // What counts is the lane that the value comes from.
      Instruction twin = instruction;
      twin.results = {code.newRegister(Type::B32)};
      twin.sources[0] = code.newRegister(Type::B32);
      emit({"selp.b32", {twin.sources[0]}, {Operand::immediate(1), Operand::immediate(0), inherited}});
      emit(twin);
      inherited = code.newRegister(Type::Pred);
      emit({"setp.ne.b32", {inherited}, {twin.results[0], Operand::immediate(0)}});
    }
    emit(instruction);
    for (const Operand& result : instruction.results)
      if (flagOf(result)) emit({"mov.pred", {flagOf(result)}, {inherited ? inherited : Operand::immediate(1)}});
  }
}

}  // namespace gridlens::ptx
