#pragma once

// Gives cudaDeviceProp the fields that CUDA 13 has dropped, by declaring them along with its last one.
// Every compiler step must see this before the toolkit's headers, or they would disagree on the struct's size.
#define hostNumaMultinodeIpcSupported                                                                              \
  hostNumaMultinodeIpcSupported, clockRate, memoryClockRate, deviceOverlap, kernelExecTimeoutEnabled, computeMode, \
      maxTexture1DLinear, singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch
