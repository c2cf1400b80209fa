#pragma once

#include <string>

#include "ptx/instruction.hpp"

namespace gridlens::ptx {

// Registers are %v0, %v1…, and labels $L0, $L1…. An immediate is written as `type` wants it.
std::string textOf(const Operand& operand, Type type = Type::None);

// As PTX, with its `;`, if it is one of PTX's own and uses no symbol.
std::string textOf(const Instruction& instruction);

}  // namespace gridlens::ptx
