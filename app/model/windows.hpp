#pragma once

// Every array lies in the middle of an address window of its own, so that an access far outside it is still charged
// to it. Windows lie where a Linux process has nothing, so a host pointer falls into none.
// Also compiled for the device.

#include <cstdint>

#ifdef __CUDACC__
#define GRIDLENS_RULE __host__ __device__ __forceinline__
#else
#define GRIDLENS_RULE inline
#endif

namespace gridlens {

constexpr int kWindowBits = 36;
constexpr uint64_t kWindowsStart = 0x1100'0000'0000;
constexpr uint32_t kBufferWindows = 768;  // The rest are for the kernel's own variables.
constexpr uint32_t kWindows = 1024;

GRIDLENS_RULE constexpr uint64_t windowAddress(uint32_t window) {
  return kWindowsStart + (uint64_t{window} << kWindowBits) + (uint64_t{1} << (kWindowBits - 1));
}

// kWindows for an address in no window.
GRIDLENS_RULE constexpr uint32_t windowOf(uint64_t address) {
  const uint64_t window = (address - kWindowsStart) >> kWindowBits;
  return window < kWindows ? static_cast<uint32_t>(window) : kWindows;
}

}  // namespace gridlens
