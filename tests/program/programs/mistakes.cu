// Mistakes in host code. Each scene also checks the error code that it gets.

#include <assert.h>

#include "scenes.h"

__device__ int table[4];

struct Bag {
  int* items;
};

__global__ void copyOne(int* to, const int* from) { *to = *from; }  // copying
__global__ void fromBag(int* to, const Bag* bag) { *to = bag->items[0]; }
__global__ void insist(int n) { assert(n > 0); }
__global__ void atIndex(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

__global__ void addPairs(const int* in, int* sums) { sums[blockIdx.x] = in[2 * blockIdx.x] + in[2 * blockIdx.x + 1]; }
__global__ void countUp(int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 0;
  out[i] += i;
}

__global__ void twice(int* values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= 2;
}

int main(int argc, char** argv) {
  int host[64] = {0};
  int *device, *other;
  cudaMalloc((void**)&device, sizeof host);  // allocation
  cudaMalloc(&other, sizeof host);

  SCENE("swapped-pointers")
  CHECK(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice) == cudaErrorInvalidValue);  // swapped-pointers
  SCENE("copy-too-long")
  CHECK(cudaMemcpy(device + 1, host, sizeof host, cudaMemcpyHostToDevice) == cudaErrorInvalidValue);  // copy-too-long
  SCENE("memset-too-long") CHECK(cudaMemset(device, 0, 257) == cudaErrorInvalidValue);  // memset-too-long
  SCENE("memset-of-host") CHECK(cudaMemset(host, 0, 4) == cudaErrorInvalidValue);  // memset-of-host
  SCENE("small-host-block") OK(cudaMemcpy(device, malloc(64), sizeof host, cudaMemcpyHostToDevice));  // small-host-block
  SCENE("small-pitch")
  CHECK(cudaMemcpy2D(device, 4, host, 16, 16, 2, cudaMemcpyHostToDevice) == cudaErrorInvalidPitchValue);  // small-pitch
  SCENE("quoted-symbol") CHECK(cudaMemcpyToSymbol("table", host, 4) == cudaErrorInvalidSymbol);  // quoted-symbol
  SCENE("past-symbol") CHECK(cudaMemcpyToSymbol(table, host, 20) == cudaErrorInvalidValue);  // past-symbol
  SCENE("free-of-host") CHECK(cudaFree(host) == cudaErrorInvalidValue);  // free-of-host
  SCENE("host-uses-device") device[3] = 1;  // host-uses-device
  SCENE("symbol-as-argument") copyOne<<<1, 1>>>(device, table);  // symbol-as-argument
  SCENE("wrong-buffer-back") {
    fill<<<1, 64>>>(device, 64, 0);
    cudaMemcpy(host, other, sizeof host, cudaMemcpyDeviceToHost);  // wrong-buffer-back
  }
  SCENE("short-fill") {
    cudaMemcpy(device, host, sizeof(int*), cudaMemcpyHostToDevice);  // short-fill
    twice<<<1, 64>>>(device, 64);
  }
  SCENE("short-grid-in-place") {
    cudaMemset(device, 0, sizeof host);
    twice<<<64 / 24, 24>>>(device, 64);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  }
  SCENE("elements-back") {
    atIndex<<<1, 64>>>(device);
    cudaMemcpy(host, device, 64, cudaMemcpyDeviceToHost);
  }
  SCENE("growing-blocks") {
    for (int threads = 250; threads < 260; ++threads) atIndex<<<1, threads>>>(device);
  }
  SCENE("freed-twice") {
    cudaFree(device);
    CHECK(cudaFree(device) == cudaErrorInvalidValue);  // freed-twice
  }
  SCENE("freed-argument") {
    cudaFree(other);
    cudaMalloc(&device, 4);
    copyOne<<<1, 1>>>(device, other);  // freed-argument
    OK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize() == cudaErrorIllegalAddress && cudaGetLastError() == cudaErrorIllegalAddress);
    CHECK(cudaGetLastError() == cudaErrorIllegalAddress && cudaFree(device) == cudaErrorIllegalAddress);
    OK(cudaDeviceReset());
    OK(cudaMalloc(&device, 4));
  }
  SCENE("unchecked-launch") {
    fill<<<1, 2048>>>(device, 64, 0);  // unchecked-launch
    OK(cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost));
  }
  SCENE("checked-launch") {
    fill<<<0, 32>>>(device, 64, 0);
    CHECK(cudaGetLastError() == cudaErrorInvalidValue);
  }
  SCENE("shallow-copy") {
    Bag bag = {host};
    cudaMemcpy(other, &bag, sizeof bag, cudaMemcpyHostToDevice);
    fromBag<<<1, 1>>>(device, (Bag*)other);
  }
  SCENE("assertion") {
    insist<<<1, 1>>>(0);
    CHECK(cudaDeviceSynchronize() == cudaErrorAssert);
  }
  SCENE("unset-through-copy") {
    cudaMemset(other, 0, 128);
    cudaMemcpy(device, other, sizeof host, cudaMemcpyDeviceToDevice);
    copyOne<<<1, 1>>>(other, device + 31);
    copyOne<<<1, 1>>>(other, device + 32);
  }
  SCENE("unset-managed") {
    cudaMallocManaged(&other, 8);
    other[0] = 5;
    copyOne<<<1, 1>>>(device, other);
    copyOne<<<1, 1>>>(other, other + 1);
    OK(cudaDeviceSynchronize());
    CHECK(other[0] == 0);
  }
  SCENE("cleared-short-grid") {
    cudaMemset(device, 0, sizeof host);
    fill<<<1, 32>>>(device, 64, 0);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  }
  SCENE("cleared-and-part-used") {
    cudaMemset(device, 0, sizeof host);
    fill<<<1, 32>>>(device, 32, 0);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  }
  SCENE("scratch-space") {
    cudaMemset(device, 0, 16);
    addPairs<<<2, 1>>>(device, other);
    addPairs<<<1, 1>>>(other, other);
    cudaMemcpy(host, other, sizeof host, cudaMemcpyDeviceToHost);
  }
  SCENE("accumulating-short-grid") {
    countUp<<<1, 32>>>(device);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  }
  SCENE("outside-in-a-loop") {
    for (int round = 0; round < 10; ++round) atIndex<<<round < 4 ? 2 : 3, 32>>>(device);
    OK(cudaDeviceSynchronize());
  }
  SCENE("crash") {
    fill<<<1, 64>>>(device, 64, 0);
    puts("before");
    *(volatile int*)(size_t)argc = 0;  // crash
  }
  SCENE("too-many-allocations") while (true) cudaMalloc(&other, 4);
}
