#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>

#include "base/error.hpp"
#include "base/one_of.hpp"
#include "ptx/declarations.hpp"

namespace gridlens::ptx {
namespace {

// The operands of all other instructions are skipped: they are refused if a kernel can reach them.
bool isUnderstood(const Opcode& opcode) {
  return opcode.isPure() || opcode.usesCarry() ||
         isOneOf(opcode.name(), {"ld", "ldu", "st", "atom", "red", "cvta", "bra", "brx", "call", "bar", "barrier",
                                 "shfl", "vote", "match", "activemask"});
}

bool hasResult(const Opcode& opcode) {
  if (opcode.is("bar") || opcode.is("barrier")) return opcode.has("red");
  return !isOneOf(opcode.name(), {"st", "red", "bra", "brx"});
}

class BodyParser {
 public:
  BodyParser(Lexer& lexer, Module& module, Function& function, const Names& parameters, const Names& globals)
      : lexer_(lexer), module_(module), function_(function), globals_(globals) {
    scopes_.push_back({-1, parameters, {}});
  }

  void parse() {
    while (scope_ >= 0) statement();
    resolveLabels();
  }

 private:
  struct Scope {
    int parent = -1;
    Names names;
    std::unordered_map<std::string_view, Type> registerRanges;  // "%r" of %r<12>.
  };
  struct LabelUse {
    int scope = 0;
    std::string_view name;
  };

  void statement() {
    if (lexer_.accept("{")) {
      scopes_.push_back({scope_, {}, {}});
      scope_ = static_cast<int>(scopes_.size()) - 1;
    } else if (lexer_.accept("}")) {
      scope_ = scopes_[scope_].parent;
    } else if (lexer_.accept(".reg")) {
      registers();
    } else if (lexer_.accept(".loc")) {
      location();
    } else if (atVariable(lexer_)) {
      parseVariable(lexer_, module_, scopes_[scope_].names, globals_);
    } else if (lexer_.peek() == ".pragma") {
      lexer_.skipPast(';');
    } else if (!lexer_.accept(";")) {
      instructionOrLabel();
    }
  }

  void location() {
    location_.file = static_cast<int32_t>(lexer_.integer());
    location_.line = static_cast<int32_t>(lexer_.integer());
    location_.column = static_cast<int32_t>(lexer_.integer());
    if (lexer_.peek() == ",") lexer_.skipLine();
  }

  Operand newRegister(Type type, std::string_view name) {
    function_.registerNames.emplace_back(name);
    return function_.code.newRegister(type);
  }

  void registers() {
    const Type type = typeNamed(lexer_.take().substr(1));
    if (type == Type::None) lexer_.refuse("we cannot run registers of this type");
    do {
      const std::string_view name = lexer_.take();
      if (lexer_.accept("<")) {
        scopes_[scope_].registerRanges[name] = type;
        lexer_.skipPast('>');
      } else {
        scopes_[scope_].names[name] = newRegister(type, name);
      }
    } while (lexer_.accept(","));
  }

  void label(std::string_view name) {
    if (lexer_.accept(".branchtargets")) {
      do {
        branchTables_[name].push_back(lexer_.take());
      } while (lexer_.accept(","));
    } else if (lexer_.peek() == ".callprototype" || lexer_.peek() == ".calltargets") {
      lexer_.skipPast(';');
    } else {
      const Operand label = scopes_[scope_].names[name] = function_.code.newLabel();
      function_.labelNames.emplace_back(name);
      emit({"label", {}, {label}});
    }
  }

  void instructionOrLabel() {
    Instruction instruction;
    if (lexer_.accept("@")) {
      instruction.guardNegated = lexer_.accept("!");
      instruction.guard = named(lexer_.take());
      if (!instruction.guard.isRegister()) lexer_.refuse("a guard is a register");
    }
    if (lexer_.atDirective()) lexer_.refuse("we do not know this directive");
    const std::string_view word = lexer_.take();
    if (lexer_.accept(":")) return label(word);

    std::string text(word);
    while (lexer_.atDirective()) text += lexer_.take();
    instruction.opcode = text;
    // NVRTC passes on any asm("…") unread, even one that has the name of an instruction of ours.
    if (isOneOf(instruction.opcode.name(), {"label", "note", "fault", "print"}))
      lexer_.refuse("PTX has no such instruction");
    unknownRegister_ = {};
    if (instruction.opcode.is("call"))
      call(instruction);
    else if (isUnderstood(instruction.opcode))
      operands(instruction);
    lexer_.skipPast(';');
    if (!unknownRegister_.empty()) instruction = {std::string(unknownRegister_)};
    emit(std::move(instruction));
  }

  void emit(Instruction instruction) {
    instruction.location = location_;
    function_.code.instructions.push_back(std::move(instruction));
  }

  void list(std::vector<Operand>& into, std::string_view close) {
    while (!lexer_.accept(close)) {
      into.push_back(operand(Type::None));
      lexer_.accept(",");
    }
  }

  void call(Instruction& instruction) {
    if (lexer_.accept("(")) {
      list(instruction.results, ")");
      lexer_.expect(",");
    }
    instruction.sources.push_back(named(lexer_.take()));
    if (lexer_.accept(",") && lexer_.accept("(")) list(instruction.sources, ")");
  }

  void operands(Instruction& instruction) {
    size_t index = 0;
    do {
      auto& into = index == 0 && hasResult(instruction.opcode) ? instruction.results : instruction.sources;
      if (lexer_.accept("{")) {
        if (lexer_.peek() == "}") lexer_.refuse("a vector has parts");
        list(into, "}");
      } else if (lexer_.accept("[")) {
        into.push_back(operand(Type::None));
        if (lexer_.accept("+") || lexer_.peek() == "-") instruction.offset = lexer_.integer();
        lexer_.expect("]");
      } else if (const auto table = branchTables_.find(lexer_.peek()); table != branchTables_.end()) {
        for (const std::string_view name : table->second) into.push_back(named(name));
      } else {
        into.push_back(operand(instruction.opcode.operandType(index)));
        if (lexer_.accept("|")) into.push_back(operand(Type::Pred));
      }
      ++index;
    } while (lexer_.accept(","));
  }

  Operand number(Type type) {
    const bool negative = lexer_.accept("-");
    const std::string_view text = lexer_.peek();
    const bool isSingle = text.starts_with("0f") || text.starts_with("0F");
    const bool isDouble = text.starts_with("0d") || text.starts_with("0D");
    double real = 0;
    if (text.contains('.')) {
      std::from_chars(text.data(), text.data() + text.size(), real);
      lexer_.take();
    } else if (isDouble && type == Type::F32) {
      real = std::bit_cast<double>(lexer_.integer());
    } else {
      const auto bits = static_cast<uint64_t>(lexer_.integer());
      const uint64_t negated = isSingle ? bits ^ (1ULL << 31) : (isDouble ? bits ^ (1ULL << 63) : 0 - bits);
      return Operand::immediate(static_cast<int64_t>(negative ? negated : bits));
    }
    if (negative) real = -real;
    return Operand::immediate(type == Type::F64 ? std::bit_cast<int64_t>(real)
                                                : std::bit_cast<uint32_t>(static_cast<float>(real)));
  }

  Operand operand(Type type) {
    if (lexer_.atNumber() || lexer_.peek() == "-") return number(type);
    if (lexer_.accept("!")) {
      const Operand negated = newRegister(Type::Pred, "");
      emit({"not.pred", {negated}, {named(lexer_.take())}});
      return negated;
    }
    Operand found = named(lexer_.take());
    if (found.isSymbol() && type != Type::None && lexer_.accept("+")) found.value = lexer_.integer();
    if (found.kind != Operand::Kind::Function) return found;
    module_.functions[found.index].addressTaken = true;
    return Operand::immediate(functionAddress(found.index));
  }

  std::optional<Operand> declared(std::string_view name, int from) {
    const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    for (int at = from; at >= 0; at = scopes_[at].parent) {
      Scope& scope = scopes_[at];
      if (const auto found = scope.names.find(name); found != scope.names.end()) return found->second;
      if (const auto range = scope.registerRanges.find(stem); range != scope.registerRanges.end() && stem != name)
        return scope.names[name] = newRegister(range->second, name);
    }
    const auto global = globals_.find(name);
    return global == globals_.end() ? std::nullopt : std::optional(global->second);
  }

  Operand named(std::string_view name) {
    if (name == "_") return {};
    if (name.starts_with("%envreg")) return Operand::immediate(0);  // As in any launch that is not cooperative.
    if (name == "WARP_SZ") return Operand::immediate(32);
    if (const auto found = declared(name, scope_); found && found->kind != Operand::Kind::Label) return *found;
    if (name.starts_with('%')) {
      for (int index = 0; index < static_cast<int>(Special::Count); ++index)
        if (nameOf(static_cast<Special>(index)) == name) return special(static_cast<Special>(index));
      unknownRegister_ = name;
    }
    // Labels can be used before they are defined, so a use is numbered, below zero, until the end.
    labelUses_.push_back({scope_, name});
    return Operand::label(-static_cast<int32_t>(labelUses_.size()));
  }

  void resolveLabels() {
    for (Instruction& instruction : function_.code.instructions) {
      for (Operand& source : instruction.sources) {
        if (source.kind != Operand::Kind::Label || source.index >= 0) continue;
        const LabelUse& use = labelUses_[-source.index - 1];
        const auto label = declared(use.name, use.scope);
        if (!label || label->kind != Operand::Kind::Label) fail("the PTX uses {} without declaring it", use.name);
        source = *label;
      }
    }
  }

  Lexer& lexer_;
  Module& module_;
  Function& function_;
  const Names& globals_;
  std::vector<Scope> scopes_;
  int scope_ = 0;
  Location location_;
  std::vector<LabelUse> labelUses_;
  std::unordered_map<std::string_view, std::vector<std::string_view>> branchTables_;
  std::string_view unknownRegister_;
};

}  // namespace

void parseBody(Lexer& lexer, Module& module, Function& function, const Names& parameters, const Names& globals) {
  BodyParser(lexer, module, function, parameters, globals).parse();
}

}  // namespace gridlens::ptx
