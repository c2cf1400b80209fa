#include "gpu/assembly.hpp"

#include <algorithm>

#include "base/embedded.hpp"

namespace gridlens {
EmbeddedFiles deviceCode();
}

namespace gridlens::gpu {
namespace {

struct Needs {
  int version = 64;
  int target = 70;  // Barriers that threads reach one by one came with Volta.
};

Needs needsOf(const ptx::Opcode& opcode) {
  const auto uses = [&](ptx::Type type) { return opcode.type() == type || opcode.secondType() == type; };
  const bool isHalf = uses(ptx::Type::F16) || uses(ptx::Type::F16x2);
  if (uses(ptx::Type::Bf16) || uses(ptx::Type::Bf16x2)) return {78, 90};
  if (opcode.has("NaN") || opcode.has("relu") || (isHalf && (opcode.is("min") || opcode.is("max")))) return {78, 80};
  if (opcode.is("cvt") && opcode.type() == ptx::Type::F16x2) return {78, 80};
  if (opcode.is("tanh") || (isHalf && opcode.is("ex2"))) return {70, 75};
  if (opcode.is("szext") || opcode.is("bmsk")) return {76, 70};
  if (opcode.has("pack") || (isHalf && (opcode.is("abs") || opcode.is("set"))))
    return {65, opcode.has("pack") ? 75 : 70};
  return {};
}

}  // namespace

void Assembly::call(std::string_view hook, const Value& result, const std::vector<Value>& arguments) {
  text_ += "{\n";
  std::string names;
  for (size_t i = 0; i < arguments.size(); ++i) {
    line(".param .b{0} a{1}; st.param.b{0} [a{1}], {2};", arguments[i].wide ? 64 : 32, i, arguments[i].text);
    names += fmt::format("{}a{}", i == 0 ? "" : ", ", i);
  }
  if (result.text.empty())
    line("call {}, ({});", hook, names);
  else
    line(".param .b{0} r; call (r), {1}, ({2}); ld.param.b{0} {3}, [r];", result.wide ? 64 : 32, hook, names,
         result.text);
  text_ += "}\n";
}

std::string moduleHeader(const ptx::Code& code) {
  Needs all;
  for (const ptx::Instruction& instruction : code.instructions) {
    const Needs one = needsOf(instruction.opcode);
    all = {std::max(all.version, one.version), std::max(all.target, one.target)};
  }
  return fmt::format(".version {}.{}\n.target sm_{}\n.address_size 64\n", all.version / 10, all.version % 10,
                     all.target);
}

std::string compiledPart(std::string_view name) {
  const std::string_view whole = contentsOf(deviceCode(), name);
  std::string text(whole.substr(whole.find('\n', whole.find(".address_size"))));
  for (const std::string_view linkage : {".visible .func", ".weak .func"})
    for (size_t at = text.find(linkage); at != std::string::npos; at = text.find(linkage, at))
      text.replace(at, linkage.size(), ".func");
  return text;
}

}  // namespace gridlens::gpu
