// Allocations, copies and fills. Everything runs at once and in order, so streams make no difference.

#include "program/runtime/channel.hpp"

using namespace gridlens::program::runtime;

namespace {

constexpr size_t kPitchAlignment = 512;

cudaError_t allocate(void** into, Home home, Size size, size_t pitch = 0) {
  if (into == nullptr) return noted(cudaErrorInvalidValue);
  const Answer answer =
      ask({.call = Call::Allocate, .to = {.pitch = pitch}, .size = size, .value = static_cast<uint64_t>(home)});
  if (answer.error == cudaSuccess) give(into, answer.values[0]);
  return answer.error;
}

cudaError_t release(void* pointer, Home home) {
  return ask({.call = Call::Free, .to = {addressOf(pointer)}, .value = static_cast<uint64_t>(home)}).error;
}

Place placeOf(const void* pointer, size_t pitch = 0) { return {addressOf(pointer), pitch, 0, heapBytesAt(pointer)}; }

Place placeOf(const cudaPitchedPtr& pointer, cudaPos at) {
  const size_t offset = at.x + (at.y + at.z * pointer.ysize) * pointer.pitch;
  Place place = placeOf(static_cast<char*>(pointer.ptr) + offset, pointer.pitch);
  place.sliceRows = pointer.ysize;
  return place;
}

Size sizeOf(cudaExtent extent) { return {extent.width, extent.height, extent.depth}; }

cudaError_t copy(Place to, Place from, Size size, cudaMemcpyKind kind, bool waits) {
  return ask({.call = Call::Copy, .to = to, .from = from, .size = size, .value = kind, .waits = waits}).error;
}

cudaError_t copy(const cudaMemcpy3DParms* what, bool waits) {
  if (what == nullptr) return noted(cudaErrorInvalidValue);
  return copy(placeOf(what->dstPtr, what->dstPos), placeOf(what->srcPtr, what->srcPos), sizeOf(what->extent),
              what->kind, waits);
}

cudaError_t fill(Place to, int value, Size size) {
  return ask({.call = Call::Fill, .to = to, .size = size, .value = static_cast<uint8_t>(value)}).error;
}

Answer findSymbol(const void* symbol) { return ask({.call = Call::FindSymbol, .to = {addressOf(symbol)}}); }

cudaError_t copyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind,
                         bool waits) {
  if (kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyHostToHost) return noted(cudaErrorInvalidMemcpyDirection);
  const Answer found = findSymbol(symbol);
  return found.error != cudaSuccess ? found.error
                                    : copy({found.values[0] + offset}, placeOf(from), {bytes}, kind, waits);
}

cudaError_t copyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind, bool waits) {
  if (kind == cudaMemcpyHostToDevice || kind == cudaMemcpyHostToHost) return noted(cudaErrorInvalidMemcpyDirection);
  const Answer found = findSymbol(symbol);
  return found.error != cudaSuccess ? found.error : copy(placeOf(to), {found.values[0] + offset}, {bytes}, kind, waits);
}

}  // namespace

cudaError_t cudaMalloc(void** into, size_t bytes) { return allocate(into, Home::Device, {bytes}); }
cudaError_t cudaMallocAsync(void** into, size_t bytes, cudaStream_t) { return cudaMalloc(into, bytes); }
cudaError_t cudaMallocFromPoolAsync(void** into, size_t bytes, cudaMemPool_t, cudaStream_t) {
  return cudaMalloc(into, bytes);
}
cudaError_t cudaMallocManaged(void** into, size_t bytes, unsigned) { return allocate(into, Home::Managed, {bytes}); }
cudaError_t cudaMallocHost(void** into, size_t bytes) { return allocate(into, Home::Pinned, {bytes}); }
cudaError_t cudaHostAlloc(void** into, size_t bytes, unsigned) { return cudaMallocHost(into, bytes); }

cudaError_t cudaMalloc3D(cudaPitchedPtr* into, cudaExtent extent) {
  const size_t pitch = (extent.width + kPitchAlignment - 1) / kPitchAlignment * kPitchAlignment;
  const cudaError_t error = give(into, cudaPitchedPtr{nullptr, pitch, extent.width, extent.height});
  return error != cudaSuccess ? error : allocate(&into->ptr, Home::Device, sizeOf(extent), pitch);
}

cudaError_t cudaMallocPitch(void** into, size_t* pitch, size_t width, size_t height) {
  cudaPitchedPtr made{};
  const cudaError_t error = cudaMalloc3D(&made, {width, height, 1});
  if (error != cudaSuccess) return error;
  return pitch == nullptr ? noted(cudaErrorInvalidValue) : (*pitch = made.pitch, give(into, made.ptr));
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned) {
  return ask({.call = Call::Allocate,
              .from = placeOf(pointer),
              .size = {bytes},
              .value = static_cast<uint64_t>(Home::Registered)})
      .error;
}

cudaError_t cudaFree(void* pointer) { return release(pointer, Home::Device); }
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t) { return cudaFree(pointer); }
cudaError_t cudaFreeHost(void* pointer) { return release(pointer, Home::Pinned); }
cudaError_t cudaHostUnregister(void* pointer) { return release(pointer, Home::Registered); }

cudaError_t cudaHostGetDevicePointer(void** into, void* pointer, unsigned) {
  const Answer found = ask({.call = Call::FindPointer, .to = {addressOf(pointer)}});
  const auto home = static_cast<Home>(found.values[1]);
  return home == Home::Host || home == Home::Device ? noted(cudaErrorInvalidValue) : give(into, found.values[0]);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* into, const void* pointer) {
  const Answer found = ask({.call = Call::FindPointer, .to = {addressOf(pointer)}});
  const auto home = static_cast<Home>(found.values[1]);
  constexpr cudaMemoryType kTypes[] = {cudaMemoryTypeUnregistered, cudaMemoryTypeDevice, cudaMemoryTypeManaged,
                                       cudaMemoryTypeHost, cudaMemoryTypeHost};
  return give(into, cudaPointerAttributes{.type = kTypes[found.values[1]],
                                          .device = home == Home::Host ? cudaInvalidDeviceId : 0,
                                          .devicePointer = reinterpret_cast<void*>(found.values[0]),
                                          .hostPointer = home == Home::Device ? nullptr : const_cast<void*>(pointer)});
}

cudaError_t cudaMemGetInfo(size_t* spare, size_t* total) {
  const Answer used = ask({.call = Call::CountMemory});
  if (spare != nullptr) *spare = kDeviceBytes - used.values[0];
  if (total != nullptr) *total = kDeviceBytes;
  return used.error;
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy(placeOf(to), placeOf(from), {bytes}, kind, true);
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t) {
  return copy(placeOf(to), placeOf(from), {bytes}, kind, false);
}
cudaError_t cudaMemcpyPeer(void* to, int, const void* from, int, size_t bytes) {
  return cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice);
}
cudaError_t cudaMemcpyPeerAsync(void* to, int, const void* from, int, size_t bytes, cudaStream_t stream) {
  return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}
cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
  return copy(placeOf(to, toPitch), placeOf(from, fromPitch), {width, height}, kind, true);
}
cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height,
                              cudaMemcpyKind kind, cudaStream_t) {
  return copy(placeOf(to, toPitch), placeOf(from, fromPitch), {width, height}, kind, false);
}
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* what) { return copy(what, true); }
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* what, cudaStream_t) { return copy(what, false); }

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return copyToSymbol(symbol, from, bytes, offset, kind, true);
}
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t) {
  return copyToSymbol(symbol, from, bytes, offset, kind, false);
}
cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return copyFromSymbol(to, symbol, bytes, offset, kind, true);
}
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t) {
  return copyFromSymbol(to, symbol, bytes, offset, kind, false);
}

cudaError_t cudaGetSymbolAddress(void** into, const void* symbol) {
  const Answer found = findSymbol(symbol);
  return found.error != cudaSuccess ? found.error : give(into, found.values[0]);
}
cudaError_t cudaGetSymbolSize(size_t* into, const void* symbol) {
  const Answer found = findSymbol(symbol);
  return found.error != cudaSuccess ? found.error : give(into, found.values[1]);
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) { return fill(placeOf(to), value, {bytes}); }
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t) { return cudaMemset(to, value, bytes); }
cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill(placeOf(to, pitch), value, {width, height});
}
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t) {
  return cudaMemset2D(to, pitch, value, width, height);
}
cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return fill(placeOf(to, {}), value, sizeOf(extent));
}
cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t) {
  return cudaMemset3D(to, value, extent);
}

// Hints about where memory should live.
cudaError_t cudaMemPrefetchAsync(const void*, size_t, cudaMemLocation, unsigned, cudaStream_t) { return cudaSuccess; }
cudaError_t cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, cudaMemLocation) { return cudaSuccess; }
cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void*, size_t, unsigned) { return cudaSuccess; }
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* into, int) { return give(into, uintptr_t{1}); }
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* into, int device) { return cudaDeviceGetDefaultMemPool(into, device); }
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*) { return cudaSuccess; }
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t, size_t) { return cudaSuccess; }
