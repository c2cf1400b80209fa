// Streams and events. Work runs when it is asked for, so a stream holds nothing and an event holds only a time.

#include <atomic>
#include <cstdlib>
#include <ctime>

#include "program/runtime/channel.hpp"

using namespace gridlens::program::runtime;

struct CUevent_st {  // NOLINT(readability-identifier-naming): CUDA's name.
  double milliseconds;
  bool recorded;
  bool timed;
};

cudaError_t cudaDeviceSynchronize() { return ask({.call = Call::Synchronize}).error; }

cudaError_t cudaStreamCreate(cudaStream_t* into) {
  static std::atomic<uintptr_t> next = 0x1000;  // The lowest numbers name the default streams.
  return give(into, next += 16);
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* into, unsigned) { return cudaStreamCreate(into); }
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* into, unsigned, int) { return cudaStreamCreate(into); }
cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaDeviceSynchronize(); }
cudaError_t cudaStreamQuery(cudaStream_t) { return cudaDeviceSynchronize(); }
cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned) { return cudaSuccess; }
cudaError_t cudaStreamGetPriority(cudaStream_t, int* into) { return give(into, 0); }
cudaError_t cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus* into) {
  return give(into, cudaStreamCaptureStatusNone);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = 0;
  return cudaSuccess;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned) {
  callback(stream, cudaDeviceSynchronize(), data);
  return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t, cudaHostFn_t function, void* data) {
  if (cudaDeviceSynchronize() == cudaSuccess) function(data);
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* into, unsigned flags) {
  if (into == nullptr) return noted(cudaErrorInvalidValue);
  *into = static_cast<cudaEvent_t>(std::malloc(sizeof(CUevent_st)));
  **into = {.timed = (flags & cudaEventDisableTiming) == 0};
  return cudaSuccess;
}
cudaError_t cudaEventCreate(cudaEvent_t* into) { return cudaEventCreateWithFlags(into, 0); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  if (event == nullptr) return noted(cudaErrorInvalidResourceHandle);
  std::free(event);
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
  if (event == nullptr) return noted(cudaErrorInvalidResourceHandle);
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  event->milliseconds = static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
  event->recorded = true;
  return cudaSuccess;
}
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned) {
  return cudaEventRecord(event, stream);
}
cudaError_t cudaEventSynchronize(cudaEvent_t) { return cudaDeviceSynchronize(); }
cudaError_t cudaEventQuery(cudaEvent_t) { return cudaDeviceSynchronize(); }

cudaError_t cudaEventElapsedTime(float* into, cudaEvent_t start, cudaEvent_t end) {
  const auto hasTime = [](cudaEvent_t event) { return event != nullptr && event->recorded && event->timed; };
  if (!hasTime(start) || !hasTime(end)) return noted(cudaErrorInvalidResourceHandle);
  return give(into, end->milliseconds - start->milliseconds);
}

// There is no profiler to tell.
extern "C" cudaError_t cudaProfilerStart() { return cudaSuccess; }
extern "C" cudaError_t cudaProfilerStop() { return cudaSuccess; }
