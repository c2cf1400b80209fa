#pragma once

#include <array>
#include <cstdint>

#include "ptx/opcode.hpp"

namespace gridlens::cpu {

// The operands of one instruction for `count` threads, a multiple of 8. Each is an array with an entry for each thread:
// uint64_t where Opcode::operandType has 8 bytes, else uint32_t. A predicate is 0 or 1. The bits of a source above its
// type mean nothing; a narrow result is extended to 32 bits as its type is signed or not.
// Idle threads hold any bits, so nothing may trap. The result may be the very array of a source.
struct Lanes {
  void* result = nullptr;
  std::array<const void*, 4> sources{};
  uint32_t* carry = nullptr;  // The flag of add.cc, addc and kin.
  uint32_t count = 0;
};

struct Arithmetic {
  void (*run)(const Lanes& lanes, uint32_t variant) = nullptr;
  uint32_t variant = 0;  // Modifiers that `run` reads as it goes.
};

// How to compute a pure or carry instruction with that many sources. `run` is null if we cannot do so exactly as
// the PTX manual says.
Arithmetic arithmeticFor(const ptx::Opcode& opcode, size_t sources);

}  // namespace gridlens::cpu
