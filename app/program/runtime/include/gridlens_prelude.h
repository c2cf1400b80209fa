#pragma once

// Included before everything else. It brings back what CUDA has dropped and old tutorials still use.

#include <gridlens_properties.h>
// Only then:
#include <cuda_runtime.h>

inline cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
inline cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
inline cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) { return cudaDeviceSetLimit(limit, value); }
inline cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) { return cudaDeviceGetLimit(value, limit); }
inline cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config) { return cudaDeviceSetCacheConfig(config); }
inline cudaError_t cudaMemPrefetchAsync(const void*, size_t, int, cudaStream_t = 0) { return cudaSuccess; }
inline cudaError_t cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, int) { return cudaSuccess; }

#ifdef __CUDA_ARCH__
#define GRIDLENS_OLD_SHUFFLE(name)                          \
  template <class T>                                        \
  __device__ T name(T value, int lane, int width = 32) {    \
    return name##_sync(__activemask(), value, lane, width); \
  }
GRIDLENS_OLD_SHUFFLE(__shfl)
GRIDLENS_OLD_SHUFFLE(__shfl_up)
GRIDLENS_OLD_SHUFFLE(__shfl_down)
GRIDLENS_OLD_SHUFFLE(__shfl_xor)
#undef GRIDLENS_OLD_SHUFFLE
#define __any(predicate) __any_sync(__activemask(), predicate)
#define __all(predicate) __all_sync(__activemask(), predicate)
#define __ballot(predicate) __ballot_sync(__activemask(), predicate)
#endif
