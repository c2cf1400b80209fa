#pragma once

#include <string>

#include "gpu/hook_abi.hpp"
#include "model/plan.hpp"

namespace gridlens::gpu {

constexpr const char* kTracedKernel = "gridlensTraced";
constexpr const char* kRunSymbol = "gridlensRun";
constexpr const char* kCountKernel = "gridlensCountWriters";

// What the rewritten code depends on, beside the kernel and the plan.
struct Target {
  bool shadowsInShared = true;
  bool operator==(const Target&) const = default;
};

// A module whose kernel takes a Slice and then the launch's arguments, and calls a hook for everything that is checked.
// It asks for the oldest PTX version and GPU that can run it.
std::string rewrite(const ptx::Kernel& kernel, const Plan& plan, const RunState& state, Target target);

// Equal for two plans of one kernel exactly if they are rewritten alike.
std::vector<uint64_t> fingerprintOf(const Plan& plan, const RunState& state, Target target);

// How much shared memory comes before the kernel's own arrays.
uint32_t controlBytes(const ptx::Kernel& kernel, uint32_t threadsPerBlock);

// The module of the kernel that counts writers.
std::string countingModule();

}  // namespace gridlens::gpu
