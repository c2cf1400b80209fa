#include <algorithm>
#include <cstring>

#include "ptx/declarations.hpp"

namespace gridlens::ptx {
namespace {

constexpr uint64_t kMaxVariableBytes = uint64_t{1} << 31;
constexpr int64_t kMaxFiles = 1 << 16;

Space spaceOfDirective(std::string_view directive) {
  return directive.starts_with('.') ? Opcode("x" + std::string(directive)).space() : Space::Generic;
}

// One entry of an initialiser that names something: `table`, `generic(table)+8`.
int64_t parseAddress(Lexer& lexer, Module& module, Variable& variable, const Names& globals) {
  const bool wrapped = lexer.accept("generic");
  if (wrapped) lexer.expect("(");
  const auto named = globals.find(lexer.peek());
  if (named == globals.end()) lexer.refuse("this name is not declared");
  lexer.take();
  if (wrapped) lexer.expect(")");
  const int64_t addend = lexer.accept("+") ? lexer.integer() : 0;
  if (named->second.isSymbol()) {
    variable.pointers.push_back({static_cast<uint32_t>(variable.initial.size()), named->second.index, addend});
    return 0;
  }
  module.functions[named->second.index].addressTaken = true;
  return functionAddress(named->second.index);
}

void appendBytes(Variable& variable, int64_t value, uint32_t bytes) {
  for (uint32_t i = 0; i < bytes; ++i) variable.initial.push_back(static_cast<std::byte>(value >> (8 * i)));
}

void parseInitialiser(Lexer& lexer, Module& module, Variable& variable, const Names& globals) {
  while (lexer.peek() != ";") {
    if (lexer.accept("{") || lexer.accept("}") || lexer.accept(",")) continue;
    const bool isNumber = lexer.atNumber() || lexer.peek() == "-";
    const int64_t value = isNumber ? lexer.integer() : parseAddress(lexer, module, variable, globals);
    if (!lexer.accept("(")) {
      if (!isNumber && variable.type.bytes != 8) lexer.refuse("an address takes 8 bytes");
      appendBytes(variable, value, variable.type.bytes);
    } else if (value == 0xff) {
      // An address in an array of bytes comes as 0xFF(a), 0xFF00(a), and so on.
      appendBytes(variable, parseAddress(lexer, module, variable, globals), 8);
      lexer.expect(")");
    } else {
      while (lexer.peek() != "," && lexer.peek() != "}") lexer.take();
    }
  }
}

std::string unquoted(std::string_view quoted) {
  std::string text;
  for (size_t i = 1; i + 1 < quoted.size(); ++i) {
    const auto isOctal = [&](size_t at) { return at + 1 < quoted.size() && quoted[at] >= '0' && quoted[at] <= '7'; };
    if (quoted[i] == '\\' && isOctal(i + 1) && isOctal(i + 2) && isOctal(i + 3)) {
      text += static_cast<char>((quoted[i + 1] - '0') * 64 + (quoted[i + 2] - '0') * 8 + (quoted[i + 3] - '0'));
      i += 3;
    } else {
      text += quoted[quoted[i] == '\\' ? ++i : i];
    }
  }
  return text;
}

class ModuleParser {
 public:
  explicit ModuleParser(std::string_view text) : lexer_(text) {}

  Module parse() {
    if (lexer_.peek() != ".version") lexer_.refuse("PTX starts with .version");
    while (!lexer_.atEnd()) statement();
    return std::move(module_);
  }

 private:
  void statement() {
    const std::string_view word = lexer_.peek();
    if (word == ".version" || word == ".target" || word == ".address_size") {
      lexer_.skipLine();
    } else if (word == ".visible" || word == ".extern" || word == ".weak" || word == ".common" || word == ";") {
      lexer_.take();
    } else if (word == ".pragma" || word == ".alias") {
      lexer_.skipPast(';');
    } else if (word == ".section") {
      lexer_.skipPast('}');
    } else if (lexer_.accept(".file")) {
      file();
    } else if (word == ".entry" || word == ".func") {
      function();
    } else if (atVariable(lexer_)) {
      parseVariable(lexer_, module_, globals_, globals_);
    } else {
      lexer_.refuse("expected a declaration");
    }
  }

  void file() {
    const int64_t index = lexer_.integer();
    if (index < 0 || index >= kMaxFiles) lexer_.refuse("the file's number is out of range");
    if (index >= std::ssize(module_.files)) module_.files.resize(index + 1);
    module_.files[index] = unquoted(lexer_.take());
    while (lexer_.accept(",")) lexer_.integer();
  }

  std::vector<int32_t> parameterList(Names& scope) {
    std::vector<int32_t> list;
    if (!lexer_.accept("(")) return list;
    while (!lexer_.accept(")")) {
      if (lexer_.peek() != ".param") lexer_.refuse("expected .param");
      list.push_back(parseVariable(lexer_, module_, scope, globals_));
      lexer_.accept(",");
    }
    return list;
  }

  void attributes(Function& function) {
    while (lexer_.atDirective()) {
      const std::string_view name = lexer_.take();
      uint32_t product = 1;
      while (lexer_.atNumber()) {
        product *= static_cast<uint32_t>(lexer_.integer());
        lexer_.accept(",");
      }
      if (name == ".maxntid") function.maxThreads = product;
      if (name == ".pragma") lexer_.skipPast(';');
    }
  }

  void function() {
    Function function;
    Names scope;
    function.isKernel = lexer_.take() == ".entry";
    function.returns = parameterList(scope);
    const std::string_view name = lexer_.take();
    function.symbol = name;
    function.parameters = parameterList(scope);
    attributes(function);

    const Operand next{Operand::Kind::Function, static_cast<int32_t>(module_.functions.size())};
    const Operand known = globals_.try_emplace(name, next).first->second;
    if (known.kind != Operand::Kind::Function) lexer_.refuse("a variable has this function's name");
    if (known == next) module_.functions.push_back(function);
    if (lexer_.accept(";")) return;
    lexer_.expect("{");
    function.hasBody = true;
    parseBody(lexer_, module_, function, scope, globals_);
    function.addressTaken = module_.functions[known.index].addressTaken;
    module_.functions[known.index] = std::move(function);
  }

  Lexer lexer_;
  Module module_;
  Names globals_;
};

void describe(Variable& variable, const DebugVariable& debug) {
  variable.name = debug.name;
  variable.extents = debug.extents;
  if (debug.type.bytes != 0) variable.type = debug.type;
}

// Gives the module's variables the names and types that the user wrote.
void describeVariables(Module& module) {
  std::unordered_map<std::string_view, const DebugVariable*> bySymbol;
  for (const DebugVariable& debug : module.debug.globals) bySymbol.emplace(debug.symbol, &debug);
  for (const DebugFunction& function : module.debug.functions)
    for (const DebugVariable& debug : function.variables) bySymbol.emplace(debug.symbol, &debug);

  for (Variable& variable : module.variables) {
    if (variable.space == Space::Local || variable.space == Space::Param) continue;
    if (const auto found = bySymbol.find(variable.symbol); found != bySymbol.end())
      describe(variable, *found->second);
    else if (variable.space == Space::Shared)
      variable.name = variable.symbol;
  }
}

}  // namespace

bool atVariable(const Lexer& lexer) { return spaceOfDirective(lexer.peek()) != Space::Generic; }

int32_t parseVariable(Lexer& lexer, Module& module, Names& scope, const Names& globals) {
  Variable variable;
  variable.space = spaceOfDirective(lexer.take());
  Type type = Type::B64;  // Handles of textures and surfaces name no type.
  uint64_t count = 1;
  while (lexer.atDirective()) {
    const std::string_view word = lexer.take().substr(1);
    if (word == "align")
      variable.alignment = static_cast<uint32_t>(std::clamp<int64_t>(lexer.integer(), 1, 1024));
    else if (word == "attribute")
      lexer.skipPast(')');
    else if (word == "v2" || word == "v4")
      count = word[1] - '0';
    else if (typeNamed(word) != Type::None)
      type = typeNamed(word);
  }
  const std::string_view name = lexer.take();
  variable.symbol = name;
  variable.type = scalarType(type);
  variable.alignment = std::max(variable.alignment, bytesOf(type));
  while (lexer.accept("[")) {
    const auto extent = static_cast<uint64_t>(lexer.peek() == "]" ? 0 : lexer.integer());
    count *= std::min(extent, kMaxVariableBytes + 1);
    if (count > kMaxVariableBytes / bytesOf(type)) lexer.refuse("a variable may have 2 GiB");
    lexer.expect("]");
  }
  const auto index = static_cast<int32_t>(module.variables.size());
  scope[name] = Operand::symbol(index);
  if (lexer.accept("=")) parseInitialiser(lexer, module, variable, globals);
  variable.bytes = std::max<uint64_t>(count * bytesOf(type), variable.initial.size());
  variable.isDynamic = variable.space == Space::Shared && variable.bytes == 0;
  module.variables.push_back(std::move(variable));
  return index;
}

const DebugFunction* Module::debugOf(const Function& function) const {
  const auto found = std::ranges::find(debug.functions, function.symbol, &DebugFunction::symbol);
  return found == debug.functions.end() ? nullptr : &*found;
}

std::shared_ptr<const Module> parseModule(std::string_view text) {
  Module module = ModuleParser(text).parse();
  module.debug = readDebugInfo(text);
  describeVariables(module);
  return std::make_shared<const Module>(std::move(module));
}

std::vector<KernelName> kernelsOf(const Module& module) {
  std::vector<KernelName> kernels;
  for (const Function& function : module.functions) {
    if (!function.isKernel || !function.hasBody) continue;
    const DebugFunction* debug = module.debugOf(function);
    kernels.push_back({function.symbol, debug != nullptr && !debug->name.empty() ? debug->name : function.symbol});
  }
  return kernels;
}

}  // namespace gridlens::ptx
