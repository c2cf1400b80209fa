// The one device that programs see, whichever engine runs: the limits of compute capability 7.5.

#include <cstdio>

#include "program/runtime/channel.hpp"

using namespace gridlens::program::runtime;

namespace {

cudaDeviceProp properties() {
  cudaDeviceProp device{};
  std::snprintf(device.name, sizeof device.name, "gridlens");
  device.major = 7;
  device.minor = 5;
  device.multiProcessorCount = 16;
  device.warpSize = 32;
  device.maxThreadsPerBlock = device.maxThreadsPerMultiProcessor = 1024;
  device.maxThreadsDim[0] = device.maxThreadsDim[1] = 1024;
  device.maxThreadsDim[2] = 64;
  device.maxGridSize[0] = 0x7fffffff;
  device.maxGridSize[1] = device.maxGridSize[2] = 65535;
  device.maxBlocksPerMultiProcessor = 16;
  device.regsPerBlock = device.regsPerMultiprocessor = 65536;
  device.totalGlobalMem = kDeviceBytes;
  device.totalConstMem = 65536;
  device.sharedMemPerBlock = kSharedBytes;
  device.sharedMemPerBlockOptin = device.sharedMemPerMultiprocessor = kSharedBytesOptIn;
  device.memPitch = 0x7fffffff;
  device.textureAlignment = device.surfaceAlignment = 512;
  device.texturePitchAlignment = 32;
  device.l2CacheSize = 1 << 20;
  device.memoryBusWidth = 128;
  device.clockRate = 1'500'000;
  device.memoryClockRate = 4'000'000;
  device.singleToDoublePrecisionPerfRatio = 32;
  device.asyncEngineCount = 2;
  device.deviceOverlap = device.concurrentKernels = device.canMapHostMemory = device.unifiedAddressing = 1;
  device.managedMemory = device.concurrentManagedAccess = device.memoryPoolsSupported = 1;
  device.hostRegisterSupported = device.canUseHostPointerForRegisteredMem = 1;
  device.streamPrioritiesSupported = device.globalL1CacheSupported = device.localL1CacheSupported = 1;
  return device;
}

size_t valueOf(const cudaDeviceProp& device, cudaDeviceAttr attribute) {
  switch (attribute) {
    case cudaDevAttrComputeCapabilityMajor: return device.major;
    case cudaDevAttrComputeCapabilityMinor: return device.minor;
    case cudaDevAttrMultiProcessorCount: return device.multiProcessorCount;
    case cudaDevAttrWarpSize: return device.warpSize;
    case cudaDevAttrMaxThreadsPerBlock: return device.maxThreadsPerBlock;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return device.maxThreadsPerMultiProcessor;
    case cudaDevAttrMaxBlockDimX:
    case cudaDevAttrMaxBlockDimY:
    case cudaDevAttrMaxBlockDimZ: return device.maxThreadsDim[attribute - cudaDevAttrMaxBlockDimX];
    case cudaDevAttrMaxGridDimX:
    case cudaDevAttrMaxGridDimY:
    case cudaDevAttrMaxGridDimZ: return device.maxGridSize[attribute - cudaDevAttrMaxGridDimX];
    case cudaDevAttrMaxBlocksPerMultiprocessor: return device.maxBlocksPerMultiProcessor;
    case cudaDevAttrMaxRegistersPerBlock: return device.regsPerBlock;
    case cudaDevAttrMaxRegistersPerMultiprocessor: return device.regsPerMultiprocessor;
    case cudaDevAttrTotalConstantMemory: return device.totalConstMem;
    case cudaDevAttrMaxSharedMemoryPerBlock: return device.sharedMemPerBlock;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return device.sharedMemPerBlockOptin;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return device.sharedMemPerMultiprocessor;
    case cudaDevAttrMaxPitch: return device.memPitch;
    case cudaDevAttrTextureAlignment: return device.textureAlignment;
    case cudaDevAttrL2CacheSize: return device.l2CacheSize;
    case cudaDevAttrGlobalMemoryBusWidth: return device.memoryBusWidth;
    case cudaDevAttrClockRate: return device.clockRate;
    case cudaDevAttrMemoryClockRate: return device.memoryClockRate;
    case cudaDevAttrSingleToDoublePrecisionPerfRatio: return device.singleToDoublePrecisionPerfRatio;
    case cudaDevAttrAsyncEngineCount: return device.asyncEngineCount;
    case cudaDevAttrGpuOverlap:
    case cudaDevAttrConcurrentKernels:
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrConcurrentManagedAccess:
    case cudaDevAttrMemoryPoolsSupported:
    case cudaDevAttrHostRegisterSupported:
    case cudaDevAttrCanUseHostPointerForRegisteredMem:
    case cudaDevAttrStreamPrioritiesSupported:
    case cudaDevAttrGlobalL1CacheSupported:
    case cudaDevAttrLocalL1CacheSupported: return 1;
    default: return 0;
  }
}

size_t limits[] = {1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};  // By cudaLimit.
unsigned deviceFlags = 0;

cudaError_t requireDevice(int device) { return device == 0 ? cudaSuccess : noted(cudaErrorInvalidDevice); }
bool isLimit(cudaLimit limit) { return limit < sizeof limits / sizeof limits[0]; }

}  // namespace

cudaError_t cudaGetDeviceCount(int* into) { return give(into, 1); }
cudaError_t cudaGetDevice(int* into) { return give(into, 0); }
cudaError_t cudaChooseDevice(int* into, const cudaDeviceProp*) { return give(into, 0); }
cudaError_t cudaSetDevice(int device) { return requireDevice(device); }
cudaError_t cudaInitDevice(int device, unsigned, unsigned) { return requireDevice(device); }
cudaError_t cudaSetDeviceFlags(unsigned flags) { return give(&deviceFlags, flags); }
cudaError_t cudaGetDeviceFlags(unsigned* into) { return give(into, deviceFlags); }
cudaError_t cudaDriverGetVersion(int* into) { return give(into, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* into) { return give(into, CUDART_VERSION); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* into, int device) {
  return device != 0 ? requireDevice(device) : give(into, properties());
}
cudaError_t cudaDeviceGetAttribute(int* into, cudaDeviceAttr attribute, int device) {
  return device != 0 ? requireDevice(device) : give(into, valueOf(properties(), attribute));
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return isLimit(limit) ? give(&limits[limit], value) : noted(cudaErrorUnsupportedLimit);
}
cudaError_t cudaDeviceGetLimit(size_t* into, cudaLimit limit) {
  return isLimit(limit) ? give(into, limits[limit]) : noted(cudaErrorUnsupportedLimit);
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache) { return cudaSuccess; }
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* into) { return give(into, cudaFuncCachePreferNone); }
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return cudaSuccess; }
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* into) {
  return give(into, cudaSharedMemBankSizeFourByte);
}
cudaError_t cudaDeviceCanAccessPeer(int* into, int, int) { return give(into, 0); }
cudaError_t cudaDeviceEnablePeerAccess(int, unsigned) { return noted(cudaErrorInvalidDevice); }
cudaError_t cudaDeviceDisablePeerAccess(int) { return noted(cudaErrorInvalidDevice); }
