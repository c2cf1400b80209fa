#include "model/provenance.hpp"

#include <algorithm>

namespace gridlens {
namespace {

using ptx::Instruction;
using ptx::Operand;

// What a register may hold, over the whole run.
struct Origin {
  std::vector<int> arrays;  // Pointers into these; sorted.
  bool opaque = false;      // 64 bits from memory: a pointer or a number.
  bool mangled = false;     // Made from a pointer by more than adding a number.
  bool foreign = false;     // A pointer argument that points to no array.

  bool operator==(const Origin&) const = default;

  void include(const Origin& other) {
    for (const int array : other.arrays)
      if (const auto at = std::ranges::lower_bound(arrays, array); at == arrays.end() || *at != array)
        arrays.insert(at, array);
    opaque |= other.opaque;
    mangled |= other.mangled;
    foreign |= other.foreign;
  }
  bool isPointer() const { return !arrays.empty() || foreign; }
};

class Provenance {
 public:
  Provenance(const Launch& launch, Plan& plan)
      : launch_(launch),
        plan_(plan),
        code_(launch.kernel->code),
        origins_(code_.registers.size()),
        escaped_(plan.arrays.size()) {}

  void run() {
    for (bool changed = true; changed;) {
      changed = false;
      for (const Instruction& instruction : code_.instructions) {
        const Origin made = resultOf(instruction);
        if (instruction.results.empty() || code_.registers[instruction.results[0].index] == ptx::Type::Pred) continue;
        Origin& origin = origins_[instruction.results[0].index];
        const Origin before = origin;
        origin.include(made);
        changed |= origin != before;
      }
    }
    for (const Instruction& instruction : code_.instructions)
      if (instruction.isAccess()) resolve(originOf(instruction.sources[0]), plan_.sites[instruction.site]);
  }

 private:
  Origin originOf(const Operand& operand) const {
    if (operand.isSymbol()) return {{plan_.arrayOfVariable[operand.index]}};
    return operand.isRegister() ? origins_[operand.index] : Origin();
  }

  bool isPointerArgument(int64_t offset) const {
    for (const ptx::Parameter& parameter : launch_.kernel->parameters)
      for (const ptx::Part& part : parameter.type.parts)
        if (part.pointee && parameter.offset + part.offset == offset) return true;
    return false;
  }

  Origin argument(const Instruction& instruction) const {
    const uint32_t window = windowOf(argumentOf(launch_, instruction));
    for (int index = 0; index < std::ssize(plan_.arrays); ++index)
      if (windowOf(plan_.arrays[index].address) == window) return {{index}};
    return {.foreign = isPointerArgument(instruction.offset)};
  }

  // What is left of a value after anything but adding a number.
  Origin spoilt(const Origin& origin) {
    for (const int array : origin.arrays) escaped_[array] = true;
    return {.mangled = origin.mangled || !origin.arrays.empty()};
  }

  Origin sum(Origin a, Origin b) {
    if (!a.isPointer()) std::swap(a, b);
    if (b.isPointer()) {
      a.include(b);
      return spoilt(a);
    }
    a.mangled |= b.mangled;
    a.opaque |= b.opaque && !a.isPointer();
    return a;
  }

  Origin resultOf(const Instruction& instruction) {
    const ptx::Opcode& opcode = instruction.opcode;
    const auto& sources = instruction.sources;
    const auto source = [&](size_t index) { return index < sources.size() ? originOf(sources[index]) : Origin(); };
    if (opcode.is("arg")) return argument(instruction);
    if (opcode.is("setp") || opcode.is("print")) return {};
    const bool wide = !instruction.results.empty() && code_.bytesOf(instruction.results[0]) == 8;
    Origin result;
    if (wide && (opcode.is("mov") || opcode.is("selp"))) {
      result = source(0);
      result.include(source(1));
      return result;
    }
    if (wide && opcode.is("add")) return sum(source(0), source(1));
    if (wide && opcode.is("sub") && !source(1).isPointer() && !source(1).opaque) return sum(source(0), source(1));
    const bool addsLast = wide && opcode.is("mad");
    for (size_t i = instruction.isAccess() ? 1 : 0; i < (addsLast ? 2 : sources.size()); ++i)
      result.include(spoilt(source(i)));
    if (addsLast) return sum(result, source(2));
    result.opaque = wide && !opcode.is("cvt") && !opcode.is("mul");
    return result;
  }

  void resolve(const Origin& origin, SitePlan& site) const {
    if (origin.isPointer() && !origin.opaque && !origin.mangled) {
      site.arrays = origin.arrays;
      if (site.arrays.size() == 1) site.array = site.arrays[0];
      return;
    }
    for (int index = 0; index < std::ssize(plan_.arrays); ++index) {
      const ptx::Space space = plan_.arrays[index].space;
      const bool isNear = space == ptx::Space::Shared || space == ptx::Space::Local;
      if (!isNear || escaped_[index] || std::ranges::count(origin.arrays, index) != 0) site.arrays.push_back(index);
    }
  }

  const Launch& launch_;
  Plan& plan_;
  const ptx::Code& code_;
  std::vector<Origin> origins_;
  std::vector<bool> escaped_;  // Its address went where we cannot follow it.
};

}  // namespace

void findArraysOfSites(const Launch& launch, Plan& plan) { Provenance(launch, plan).run(); }

}  // namespace gridlens
