#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/error.hpp"
#include "ptx/passes.hpp"

namespace gridlens::ptx {
namespace {

constexpr size_t kMaxInstructions = 400'000;
constexpr size_t kMaxRecursiveInstructions = 30'000;
constexpr int kMaxRecursion = 64;
constexpr size_t kMaxCallDepth = 256;

struct TooMuchRecursion : std::exception {};

// Cooperative groups read every axis to number their threads, which says nothing of the axes that the kernel is
// written for. With a value, such an operand reads the same register but does not count for Kernel::reads.
void hideLibraryAxis(Operand& operand) {
  for (const Special axis : {Special::TidY, Special::TidZ, Special::CtaidY, Special::CtaidZ})
    if (operand == special(axis)) operand.value = 1;
}

// One inlined copy of a function.
struct Instance {
  const Function& function;
  int32_t firstRegister = 0;
  int32_t firstLabel = 0;
  Operand end;
  std::unordered_map<int32_t, int32_t> variables;  // From the module's index to the kernel's.
  std::map<int64_t, Operand> frame;                // What lies from each offset on in its stack frame.
  std::unordered_multimap<std::string_view, int32_t> valuesInRegister;
  std::unordered_multimap<std::string_view, std::pair<int32_t, std::string_view>> valuesAtLabel;
};

class Inliner {
 public:
  Inliner(const Module& module, const std::vector<std::string>& libraryFolders, int recursion)
      : module_(module), recursion_(recursion) {
    kernel_.files = module.files;
    for (const std::string& file : module.files) {
      const bool inLibrary =
          std::ranges::any_of(libraryFolders, [&](const auto& folder) { return file.starts_with(folder); });
      isUsers_.push_back(!file.empty() && !inLibrary && !file.contains("__nv_nvrtc_builtin_header"));
    }
  }

  Kernel run(const Function& entry) {
    std::unordered_map<int32_t, int32_t> parameters;
    for (const int32_t parameter : entry.parameters) parameters[parameter] = add(module_.variables[parameter]);
    for (const Instruction& instruction : entry.code.instructions)
      if (kernel_.location.line == 0) kernel_.location = instruction.location;
    if (kernel_.location.file < 0 || kernel_.location.file >= std::ssize(kernel_.files)) kernel_.location = {};
    if (kernel_.files.empty()) kernel_.files.emplace_back();
    expand(entry, std::move(parameters), kernel_.location);
    emit({"exit"});
    return std::move(kernel_);
  }

 private:
  Code& code() { return kernel_.code; }

  int32_t add(Variable variable) {
    kernel_.variables.push_back(std::move(variable));
    return static_cast<int32_t>(kernel_.variables.size()) - 1;
  }

  void emit(Instruction instruction) {
    instruction.location = location_;
    code().instructions.push_back(std::move(instruction));
    if (recursed_ && recursion_ > 1 && code().instructions.size() > kMaxRecursiveInstructions) throw TooMuchRecursion();
    if (code().instructions.size() > kMaxInstructions)
      fail("with its calls inlined, the kernel passes the limit of {} instructions", kMaxInstructions);
  }

  int32_t moduleVariable(int32_t index) {
    const Variable& original = module_.variables[index];
    const int32_t key = original.isDynamic ? -1 : index;  // All extern __shared__ names are one array.
    const auto [entry, isNew] = moduleVariables_.try_emplace(key, static_cast<int32_t>(kernel_.variables.size()));
    const int32_t own = entry->second;
    if (!isNew) return own;
    add(original);
    for (size_t i = 0; i < original.pointers.size(); ++i) {
      const int32_t target = moduleVariable(original.pointers[i].variable);
      kernel_.variables[own].pointers[i].variable = target;
    }
    return own;
  }

  // Cuts a function's stack frame into the user's variables and the gaps between them, so that each is checked alone.
  void splitFrame(Instance& instance, const Variable& depot) {
    std::map<uint64_t, const DebugVariable*> named;
    if (const DebugFunction* debug = module_.debugOf(instance.function))
      for (const DebugVariable& variable : debug->variables)
        if (variable.symbol == depot.symbol) named.emplace(variable.offset, &variable);

    uint64_t reached = 0;
    // A gap gets a lead-in, so that what is aligned in the frame is aligned in the gap.
    const auto cut = [&](uint64_t end, bool isGap = true) -> Variable& {
      const auto lead = static_cast<int64_t>(isGap ? reached % 16 : 0);
      Variable piece = depot;
      piece.bytes = lead + end - reached;
      instance.frame[static_cast<int64_t>(std::exchange(reached, end))] = Operand::symbol(add(std::move(piece)), lead);
      return kernel_.variables.back();
    };
    for (const auto& [offset, debug] : named) {
      uint64_t bytes = debug->type.bytes;
      for (const uint32_t extent : debug->extents) bytes = std::min(bytes * extent, depot.bytes + 1);
      if (offset < reached || bytes == 0 || offset + bytes > depot.bytes) continue;
      if (offset > reached) cut(offset);
      Variable& piece = cut(offset + bytes, false);
      piece.name = debug->name;
      piece.type = debug->type;
      piece.extents = debug->extents;
    }
    if (reached < depot.bytes || instance.frame.empty()) cut(depot.bytes);
  }

  static bool isStackPointer(const Instance& instance, const Operand& operand) {
    if (!operand.isRegister()) return false;
    const std::string& name = instance.function.registerNames[operand.index];
    return name == "%SP" || name == "%SPL";
  }

  static Operand inFrame(const Instance& instance, int64_t offset) {
    const auto piece = std::prev(instance.frame.upper_bound(std::max<int64_t>(offset, 0)));
    return Operand::symbol(piece->second.index, piece->second.value + offset - piece->first);
  }

  Operand renamed(Instance& instance, Operand operand) {
    if (!instance.frame.empty() && isStackPointer(instance, operand)) return inFrame(instance, 0);
    if (operand.isRegister()) operand.index += instance.firstRegister;
    if (operand.kind == Operand::Kind::Label) operand.index += instance.firstLabel;
    if (!operand.isSymbol()) return operand;
    const Variable& variable = module_.variables[operand.index];
    if (variable.space != Space::Local && variable.space != Space::Param)
      return Operand::symbol(moduleVariable(operand.index), operand.value);
    if (!instance.variables.contains(operand.index)) instance.variables[operand.index] = add(variable);
    return Operand::symbol(instance.variables[operand.index], operand.value);
  }

  Instruction renamed(Instance& instance, const Instruction& original) {
    Instruction copy = original;
    for (Operand& result : copy.results) result = renamed(instance, result);
    for (Operand& source : copy.sources) source = renamed(instance, source);
    copy.guard = renamed(instance, copy.guard);
    if (instance.frame.empty() || copy.sources.empty() || !isStackPointer(instance, original.sources[0])) return copy;
    if (copy.isAccess()) {
      copy.sources[0] = inFrame(instance, std::exchange(copy.offset, 0));
    } else if (copy.opcode.is("add") && copy.sources.back().isImmediate()) {
      copy.opcode = "mov.b64";
      copy.sources = {inFrame(instance, copy.sources.back().value)};
    }
    return copy;
  }

  bool isUsers(Location location) const {
    return location.file >= 0 && location.file < std::ssize(isUsers_) && isUsers_[location.file];
  }

  void findNamedValues(Instance& instance) {
    const DebugFunction* debug = module_.debugOf(instance.function);
    const auto& body = instance.function.code.instructions;
    if (debug == nullptr || body.empty() || !isUsers(body.back().location)) return;
    const auto first = std::ranges::find_if(body, [](const Instruction& one) { return one.location.line != 0; });
    const int firstLine = first != body.end() ? first->location.line : 0;
    for (const DebugVariable& variable : debug->variables) {
      if (variable.registers.empty() || variable.type.parts.size() != 1) continue;
      const auto [entry, isNew] = values_.try_emplace(&variable, static_cast<int32_t>(kernel_.values.size()));
      const Part& part = variable.type.parts[0];
      const int line = variable.isParameter ? firstLine : variable.line;
      if (isNew) kernel_.values.push_back({variable.name + part.name, part.type, part.pointee != nullptr, line});
      for (const RegisterHome& home : variable.registers) {
        if (home.label.empty())
          instance.valuesInRegister.emplace(home.reg, entry->second);
        else
          instance.valuesAtLabel.emplace(home.label, std::pair(entry->second, std::string_view(home.reg)));
      }
    }
  }

  void emitNotes(const Instance& instance, const Instruction& original) {
    const auto& names = instance.function.registerNames;
    const auto note = [&](int32_t value, ptrdiff_t reg) {
      emit({"note", {}, {Operand::reg(instance.firstRegister + static_cast<int32_t>(reg))}, value});
    };
    for (const Operand& result : original.results) {
      if (!result.isRegister()) continue;
      const auto [begin, end] = instance.valuesInRegister.equal_range(names[result.index]);
      for (auto entry = begin; entry != end; ++entry) note(entry->second, result.index);
    }
    if (!original.isLabel()) return;
    const auto [begin, end] = instance.valuesAtLabel.equal_range(instance.function.labelNames[original.target()]);
    for (auto entry = begin; entry != end; ++entry)
      if (const auto reg = std::ranges::find(names, entry->second.second); reg != names.end())
        note(entry->second.first, reg - names.begin());
  }

  void endThread(SiteKind kind) {
    emit({.opcode = "fault", .site = addSite(kernel_, {kind, location_})});
    emit({"exit"});
  }

  void print(const Instruction& call) {
    Instruction print{"print"};
    for (size_t i = 1; i <= 2; ++i) {
      print.sources.push_back(code().newRegister(Type::B64));
      emit({"ld.param.b64", {print.sources.back()}, {call.sources[i]}});
    }
    emit(std::move(print));
    for (const Operand& result : call.results) emit({"st.param.b32", {}, {result, Operand::immediate(0)}});
  }

  static bool fits(const Function& callee, const Instruction& call) {
    return callee.parameters.size() + 1 == call.sources.size() && callee.returns.size() == call.results.size();
  }

  void callDirectly(const Function& callee, const Instruction& call) {
    if (callee.symbol == "__assertfail") return endThread(SiteKind::Assertion);
    if (callee.symbol == "vprintf" && call.sources.size() == 3) return print(call);
    if (!callee.hasBody || !fits(callee, call)) return emit({"a call of " + callee.symbol});
    const auto depth = std::ranges::count(stack_, &callee);
    if (depth >= recursion_ || stack_.size() >= kMaxCallDepth) return endThread(SiteKind::TooDeep);
    recursed_ |= depth > 0;

    std::unordered_map<int32_t, int32_t> bound;
    const auto bind = [&](int32_t formal, const Operand& actual) {
      if (!actual.isSymbol()) refuse(kernel_, location_, "a call that passes registers");
      bound[formal] = actual.index;
    };
    for (size_t i = 0; i < callee.parameters.size(); ++i) bind(callee.parameters[i], call.sources[i + 1]);
    for (size_t i = 0; i < callee.returns.size(); ++i) bind(callee.returns[i], call.results[i]);
    expand(callee, std::move(bound), location_);
  }

  void branchUnless(const char* comparison, Operand value, int64_t wanted, Operand target) {
    const Operand differs = code().newRegister(Type::Pred);
    emit({comparison, {differs}, {value, Operand::immediate(wanted)}});
    emit({"bra", {}, {target}, 0, differs});
  }

  void callThroughPointer(const Instruction& call) {
    const Operand done = code().newLabel();
    for (int32_t index = 0; index < std::ssize(module_.functions); ++index) {
      const Function& callee = module_.functions[index];
      if (!callee.addressTaken || callee.isKernel || !callee.hasBody || !fits(callee, call)) continue;
      const Operand next = code().newLabel();
      branchUnless("setp.ne.u64", call.sources[0], functionAddress(index), next);
      callDirectly(callee, call);
      emit({"bra", {}, {done}});
      emit({"label", {}, {next}});
    }
    endThread(SiteKind::Trap);
    emit({"label", {}, {done}});
  }

  void expandUnguarded(const Instance& instance, Instruction instruction) {
    const Opcode& opcode = instruction.opcode;
    if (opcode.is("ret")) {
      emit({"bra", {}, {instance.end}});
    } else if (opcode.is("trap") || opcode.is("brkpt")) {
      endThread(SiteKind::Trap);
    } else if (opcode.is("brx")) {
      for (size_t i = 1; i < instruction.sources.size(); ++i) {
        requireLabel(instruction.sources[i]);
        branchUnless("setp.eq.u32", instruction.sources[0], static_cast<int64_t>(i) - 1, instruction.sources[i]);
      }
    } else if (!opcode.is("call")) {
      emit(std::move(instruction));
    } else if (instruction.sources[0].kind == Operand::Kind::Function) {
      callDirectly(module_.functions[instruction.sources[0].index], instruction);
    } else {
      callThroughPointer(instruction);
    }
  }

  void requireLabel(const Operand& operand) const {
    if (operand.kind != Operand::Kind::Label) refuse(kernel_, location_, "a branch to what is no label");
  }

  void expandOne(Instance& instance, const Instruction& original) {
    if (!original.results.empty() && isStackPointer(instance, original.results[0]) && !original.sources.empty()) {
      if (original.sources[0].isSymbol()) splitFrame(instance, module_.variables[original.sources[0].index]);
      return;
    }
    Instruction instruction = renamed(instance, original);
    if (!isUsers(original.location) && original.location.line > 0)
      for (Operand& source : instruction.sources) hideLibraryAxis(source);
    if (instruction.isBranch()) {
      requireLabel(instruction.sources[0]);
      return emit(std::move(instruction));
    }
    const Operand guard = std::exchange(instruction.guard, {});
    const Operand skip = guard ? code().newLabel() : Operand();
    if (guard) emit({"bra", {}, {skip}, 0, guard, !std::exchange(instruction.guardNegated, false)});
    expandUnguarded(instance, std::move(instruction));
    if (guard) emit({"label", {}, {skip}});
    if (isUsers(original.location)) emitNotes(instance, original);
  }

  void expand(const Function& function, std::unordered_map<int32_t, int32_t> bound, Location callSite) {
    Instance instance{function, static_cast<int32_t>(code().registers.size()), code().labels};
    instance.variables = std::move(bound);
    code().registers.insert(code().registers.end(), function.code.registers.begin(), function.code.registers.end());
    code().labels += function.code.labels;
    instance.end = code().newLabel();
    findNamedValues(instance);

    stack_.push_back(&function);
    Location latest = callSite;  // The compiler has inlined some of the library's functions already.
    for (const Instruction& original : function.code.instructions) {
      if (isUsers(original.location) && original.location.line > 0) latest = original.location;
      location_ = latest;
      expandOne(instance, original);
    }
    stack_.pop_back();
    emit({"label", {}, {instance.end}});
    if (!stack_.empty()) location_ = callSite;
  }

  const Module& module_;
  int recursion_;
  bool recursed_ = false;
  Kernel kernel_;
  Location location_;
  std::vector<bool> isUsers_;
  std::vector<const Function*> stack_;
  std::unordered_map<int32_t, int32_t> moduleVariables_;
  std::unordered_map<const DebugVariable*, int32_t> values_;
};

}  // namespace

Kernel inlineCalls(const Module& module, const Function& entry, const std::vector<std::string>& libraryFolders) {
  // A recursive function is unrolled as deep as there is room for.
  for (int recursion = kMaxRecursion;; recursion = recursion * 3 / 4) {
    try {
      return Inliner(module, libraryFolders, recursion).run(entry);
    } catch (const TooMuchRecursion&) {
      continue;
    }
  }
}

}  // namespace gridlens::ptx
