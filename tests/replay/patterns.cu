// Access patterns of one warp, for comparing sectors and bank passes with Nsight Compute (docs/memory-efficiency.md).
// Lane l touches element at[l], or nothing if that is negative.

template <class T>
__device__ void loadGlobal(const int* at, const T* data, T* out) {
  int i = at[threadIdx.x];
  if (i >= 0) out[threadIdx.x] = data[i];
}

template <class T>
__device__ void storeGlobal(const int* at, const T* data, T* out) {
  int i = at[threadIdx.x];
  if (i >= 0) out[i] = data[threadIdx.x];
}

// Each lane stores to its element and then loads it.
template <class T>
__device__ void throughShared(const int* at, const T* data, T* out) {
  __shared__ T tile[1056];
  int i = at[threadIdx.x];
  if (i >= 0) tile[i] = data[i];
  __syncthreads();
  if (i >= 0) out[threadIdx.x] = tile[i];
}

__global__ void load4(const int* at, const float* data, float* out) { loadGlobal(at, data, out); }
__global__ void load16(const int* at, const float4* data, float4* out) { loadGlobal(at, data, out); }
__global__ void store4(const int* at, const float* data, float* out) { storeGlobal(at, data, out); }
__global__ void store8(const int* at, const float2* data, float2* out) { storeGlobal(at, data, out); }
__global__ void shared1(const int* at, const char* data, char* out) { throughShared(at, data, out); }
__global__ void shared4(const int* at, const float* data, float* out) { throughShared(at, data, out); }
__global__ void shared8(const int* at, const float2* data, float2* out) { throughShared(at, data, out); }
__global__ void shared16(const int* at, const float4* data, float4* out) { throughShared(at, data, out); }

#ifdef MEASURE
#include <iostream>
#include <map>
#include <string>

// Launches a kernel for each line of measured.txt, which comes on stdin: its name, two counts and 32 elements.
int main() {
  const std::map<std::string, void*> kernels{
      {"load4", (void*)load4},     {"load16", (void*)load16},   {"store4", (void*)store4},
      {"store8", (void*)store8},   {"shared1", (void*)shared1}, {"shared4", (void*)shared4},
      {"shared8", (void*)shared8}, {"shared16", (void*)shared16}};
  void *at, *data, *out;
  for (void** buffer : {&at, &data, &out}) cudaMalloc(buffer, 1056 * sizeof(float4));
  std::string name;
  for (int loads, stores, lanes[32]; std::cin >> name >> loads >> stores;) {
    for (int& lane : lanes) std::cin >> lane;
    cudaMemcpy(at, lanes, sizeof lanes, cudaMemcpyHostToDevice);
    void* arguments[] = {&at, &data, &out};
    cudaLaunchKernel(kernels.at(name), 1, 32, arguments);
  }
  return cudaDeviceSynchronize();
}
#endif
