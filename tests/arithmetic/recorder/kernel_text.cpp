#include "arithmetic/recorder/kernel_text.hpp"

#include <fmt/format.h>

namespace gridlens::test {
namespace {

using ptx::Type;

constexpr std::string_view kModule = R"(.version 8.0
.target sm_90
.address_size 64
.entry record(.param .u64 inputs, .param .u64 results) {{
.reg .b64 in, out, column, word;
.reg .b32 narrow, flag;
mov.u32 narrow, %nctaid.x; mul.wide.u32 column, narrow, 8;
mov.u32 narrow, %ctaid.x;
ld.param.u64 in, [inputs]; mad.wide.u32 in, narrow, 8, in;
ld.param.u64 out, [results]; mad.wide.u32 out, narrow, 8, out;
{}}}
)";

// cvt may keep a narrow integer in a wider register, which shows how it reads and extends one.
std::string_view registerType(const Form& form, size_t operand) {
  const Type type = form.opcode.operandType(operand);
  if (type == Type::Pred) return "pred";
  const bool widened = form.opcode.is("cvt") && !ptx::isFloat(type) && ptx::bytesOf(type) < 4;
  return widened ? "b32" : ptx::nameOf(ptx::bitsType(ptx::bytesOf(type)));
}

std::string load(const Form& form, size_t operand) {
  const std::string_view type = registerType(form, operand);
  const std::string read = type == "pred" ? fmt::format("ld.u64 word, [in]; setp.ne.u64 r{}, word, 0;", operand)
                                          : fmt::format("ld.{} r{}, [in];", type, operand);
  return read + " add.u64 in, in, column;\n";
}

std::string store(const Form& form) {
  const std::string_view type = registerType(form, 0);
  if (type == "b64") return "st.b64 [out], r0;\n";
  std::string_view extend = type == "pred" ? "selp.u32 narrow, 1, 0, r0;" : "mov.b32 narrow, r0;";
  // Through memory: with cvt, ptxas would skip the wrap of -(-32768).
  if (type == "b16")
    extend = ptx::isSigned(form.opcode.operandType(0)) ? "st.b16 [out], r0; ld.volatile.s16 narrow, [out];"
                                                       : "cvt.u32.u16 narrow, r0;";
  return fmt::format("{} cvt.u64.u32 word, narrow; st.b64 [out], word;\n", extend);
}

std::string instruction(const Form& form) {
  std::string text = form.opcode.text() + " r0";
  for (size_t i = 1; i <= form.sources; ++i)
    text += form.opcode.is("lop3") && i == 4 ? fmt::format(", {}", kTruthTable) : fmt::format(", r{}", i);
  if (!form.opcode.usesCarry()) return text + ";\n";
  return "ld.u32 flag, [in]; add.cc.u32 flag, flag, -1;\n" + text +
         ";\naddc.u32 flag, 0, 0; cvt.u64.u32 word, flag; add.u64 in, out, column; st.b64 [in], word;\n";
}

}  // namespace

std::string kernelText(const Form& form) {
  std::string body;
  for (size_t i = 0; i <= form.sources; ++i) body += fmt::format(".reg .{} r{};\n", registerType(form, i), i);
  for (size_t i = 1; i <= form.sources; ++i) body += load(form, i);
  return fmt::format(kModule, body + instruction(form) + store(form));
}

}  // namespace gridlens::test
