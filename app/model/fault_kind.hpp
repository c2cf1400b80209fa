#pragma once

// Also compiled for the device.

#include <cstdint>

namespace gridlens {

enum class FaultKind : uint8_t {
  OutOfBounds,        // Not performed; a load gives 0.
  Misaligned,         // Not performed.
  InvalidPointer,     // In no array, or a store to constant memory. Not performed.
  UninitializedRead,  // Of memory, or at an UnsetVariable site.
  Race,               // Says which blocks race in an array. It has no site: watch the elements to find both sides.
  BarrierDivergence,  // At every barrier involved, or at a warp operation whose lanes never came.
  Assertion,          // At an Assertion or Trap site. The thread ends.
  EndlessLoop,        // The launch is stopped.
  TooDeep,            // Recursion past what we inline. The engines turn this into an Error.
};

// The bits of Trace::threads.
constexpr uint8_t kThreadWrote = 1;         // Stored to global memory, within bounds.
constexpr uint8_t kThreadWroteOutside = 2;  // A store or atomic of its was refused.
constexpr uint8_t kThreadReadOutside = 4;   // A load of its was refused.

}  // namespace gridlens
