#pragma once

// The steps of loadKernel, in their order. None of them adds, drops or reorders an access to a user's array.

#include "ptx/module.hpp"

namespace gridlens::ptx {

constexpr int32_t kNoSite = -1;
constexpr int32_t kPlumbing = -2;  // As `site`: the instruction only moves bits, set or not, for us.

// The kernel with every call inlined, in `kernel.code`. Its parameters are its first variables.
Kernel inlineCalls(const Module& module, const Function& entry, const std::vector<std::string>& libraryFolders);

// Puts the blocks in an order where only loops jump back, and drops what cannot be reached.
void arrangeBlocks(Code& code);

// Brings instructions into the few forms that the engines know, gives them sites, and refuses all others.
void lower(Kernel& kernel);

// Propagates copies and constants, and drops what nothing uses.
void simplify(Code& code);

// Turns local variables and parameters that need no address into registers. True if there were any.
bool promoteVariables(Kernel& kernel);

// Adds a `fault` wherever a register that was never set may be used.
void checkUnsetRegisters(Kernel& kernel);

// Decides once, for both engines, which floating-point products are fused with a sum.
void fuseMultiplyAdds(Code& code);

// Marks the accesses that -G made out of one access of a vector type.
void regroupVectors(Kernel& kernel, const DebugInfo& debug);

// For speed alone: drops notes, merges integer arithmetic and moves what does not change out of loops.
void optimise(Code& code);

[[noreturn]] void refuse(const Kernel& kernel, Location location, std::string_view what);
int32_t addSite(Kernel& kernel, Site site);

}  // namespace gridlens::ptx
