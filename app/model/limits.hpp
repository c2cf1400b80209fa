#pragma once

#include <string>
#include <vector>

#include "model/launch.hpp"

namespace gridlens {

// The hardware's limits.
constexpr Dim3 kMaxBlock{1024, 1024, 64};
constexpr Dim3 kMaxGrid{0x7fffffff, 65535, 65535};
constexpr uint32_t kMaxBlockThreads = 1024;
constexpr uint32_t kMaxBlockRegisters = 65536;

// Ours.
constexpr uint64_t kMaxThreads = uint64_t{1} << 30;
constexpr uint64_t kMaxBufferBytes = uint64_t{1} << 31;  // Each.
constexpr uint64_t kMaxLaunchBytes = uint64_t{1} << 32;  // All buffers of a launch together.

// Why a GPU would reject this launch, a sentence with its numbers for each reason. Empty if it would run.
std::vector<std::string> rejectionsOf(const Launch& launch);

// Throws Error, naming the limit, if the launch is legal but more than we trace.
void requireWithinOurLimits(const Launch& launch);

}  // namespace gridlens
