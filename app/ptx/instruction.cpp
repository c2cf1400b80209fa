#include "ptx/instruction.hpp"

#include <array>

namespace gridlens::ptx {

std::string_view nameOf(Special special) {
  static constexpr std::array<std::string_view, static_cast<size_t>(Special::Count)> kNames{
      "%tid.x",       "%tid.y",       "%tid.z",       "%ntid.x",           "%ntid.y",      "%ntid.z", "%ctaid.x",
      "%ctaid.y",     "%ctaid.z",     "%nctaid.x",    "%nctaid.y",         "%nctaid.z",    "%laneid", "%warpid",
      "%lanemask_eq", "%lanemask_le", "%lanemask_lt", "%lanemask_ge",      "%lanemask_gt", "%smid",   "%nsmid",
      "%clock",       "%clock64",     "%globaltimer", "%dynamic_smem_size"};
  return kNames[static_cast<size_t>(special)];
}

uint32_t Code::bytesOf(const Operand& operand) const {
  if (operand.isRegister()) return ptx::bytesOf(registers[operand.index]);
  if (operand.kind != Operand::Kind::Special) return 8;
  return operand == special(Special::Clock64) || operand == special(Special::GlobalTimer) ? 8 : 4;
}

}  // namespace gridlens::ptx
