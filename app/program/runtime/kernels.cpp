// What nvcc's generated code calls to register and launch kernels, and what programs ask about them.

#include <algorithm>
#include <cstring>

#include "program/runtime/channel.hpp"

using namespace gridlens::program::runtime;

namespace {

// A launch among the arguments of another is configured while that one's configuration waits.
struct Configuration {
  uint3 grid, block;
  size_t sharedBytes;
  cudaStream_t stream;
  Stack stack;
};
constexpr int kMostNested = 8;
thread_local Configuration configurations[kMostNested];
thread_local int nested = 0;

template <class T>
T fieldAt(const void* record, size_t offset) {
  T value;
  std::memcpy(static_cast<void*>(&value), static_cast<const char*>(record) + offset, sizeof(T));
  return value;
}

uint64_t add(Call call, void** module, const void* host, const char* name, bool isManaged = false) {
  return ask({.call = call,
              .to = {addressOf(host)},
              .from = {addressOf(static_cast<void*>(module))},
              .size = {std::strlen(name)},
              .value = isManaged,
              .name = addressOf(name)})
      .values[0];
}

cudaError_t launch(const void* function, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                   const Stack& stack) {
  return ask({.call = Call::Launch,
              .to = {addressOf(function)},
              .from = {addressOf(static_cast<void*>(arguments))},
              .value = sharedBytes,
              .grid = {grid.x, grid.y, grid.z},
              .block = {block.x, block.y, block.z},
              .waits = stack.frames[0] == 0,
              .stack = stack})
      .error;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): nvcc chose these names.
extern "C" {

// The wrapper points to a fat binary: a header, then one entry with a header of its own, then the PTX.
void** __cudaRegisterFatBinary(void* wrapper) {
  const auto* binary = fieldAt<const char*>(wrapper, 8);
  const char* entry = binary + fieldAt<uint16_t>(binary, 6);
  const char* text = entry + fieldAt<uint32_t>(entry, 4);
  ask({.call = Call::AddModule, .from = {addressOf(text)}, .size = {strnlen(text, fieldAt<uint64_t>(entry, 8))}});
  return reinterpret_cast<void**>(addressOf(text));
}
void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}
char __cudaInitModule(void**) { return 1; }

void __cudaRegisterFunction(void** module, const char* host, char*, const char* name, int, uint3*, uint3*, dim3*, dim3*,
                            int*) {
  add(Call::AddKernel, module, host, name);
}
void __cudaRegisterVar(void** module, char* host, char*, const char* name, int, size_t, int, int) {
  add(Call::AddVariable, module, host, name);
}
void __cudaRegisterManagedVar(void** module, void** host, char*, const char* name, int, size_t, int, int) {
  give(host, add(Call::AddVariable, module, static_cast<void*>(host), name, true));
}

// This is the call that stands on the line with <<<…>>>.
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
  if (nested == kMostNested) return noted(cudaErrorInvalidConfiguration);
  configurations[nested++] = {grid, block, sharedBytes, stream, currentStack()};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes, void* stream) {
  if (nested == 0) return noted(cudaErrorMissingConfiguration);
  const Configuration& configuration = configurations[--nested];
  *grid = configuration.grid;
  *block = configuration.block;
  *sharedBytes = configuration.sharedBytes;
  return give(static_cast<cudaStream_t*>(stream), configuration.stream);
}

cudaError_t __cudaGetKernel(cudaKernel_t* into, const void* function) { return give(into, addressOf(function)); }

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                               cudaStream_t) {
  return launch(kernel, grid, block, arguments, sharedBytes, configurations[nested].stack);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                             cudaStream_t) {
  return launch(function, grid, block, arguments, sharedBytes, {});
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* how, const void* function, void** arguments) {
  return launch(function, how->gridDim, how->blockDim, arguments, how->dynamicSmemBytes, {});
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* into, const void* function) {
  const Answer found = ask({.call = Call::FindKernel, .to = {addressOf(function)}});
  if (found.error != cudaSuccess) return found.error;
  return give(into, cudaFuncAttributes{.sharedSizeBytes = found.values[0],
                                       .maxThreadsPerBlock = static_cast<int>(found.values[1]),
                                       .numRegs = static_cast<int>(found.values[2]),
                                       .ptxVersion = 75,
                                       .binaryVersion = 75,
                                       .maxDynamicSharedSizeBytes = static_cast<int>(kSharedBytes - found.values[0])});
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
  return ask({.call = Call::AllowShared, .to = {addressOf(function)}, .value = static_cast<uint32_t>(value)}).error;
}

cudaError_t cudaFuncSetCacheConfig(const void*, cudaFuncCache) { return cudaSuccess; }
cudaError_t cudaFuncSetSharedMemConfig(const void*, cudaSharedMemConfig) { return cudaSuccess; }

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* into, const void* function, int threads,
                                                                   size_t sharedBytes, unsigned) {
  cudaFuncAttributes kernel{};
  cudaDeviceProp device{};
  cudaGetDeviceProperties(&device, 0);
  if (const cudaError_t error = cudaFuncGetAttributes(&kernel, function); error != cudaSuccess) return error;
  if (threads <= 0) return noted(cudaErrorInvalidValue);
  if (threads > kernel.maxThreadsPerBlock) return give(into, 0);
  const auto roundedUp = [](size_t number, size_t unit) {
    return std::max<size_t>((number + unit - 1) / unit * unit, 1);
  };
  const size_t lanes = roundedUp(threads, 32);
  return give(
      into,
      std::min({static_cast<size_t>(device.maxBlocksPerMultiProcessor), device.maxThreadsPerMultiProcessor / lanes,
                device.regsPerMultiprocessor / (lanes * roundedUp(kernel.numRegs, 8)),
                device.sharedMemPerMultiprocessor / roundedUp(kernel.sharedSizeBytes + sharedBytes, 256)}));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* into, const void* function, int threads,
                                                          size_t sharedBytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(into, function, threads, sharedBytes, 0);
}
