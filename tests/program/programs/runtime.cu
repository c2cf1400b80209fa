// Correct programs, which check what the runtime does for them.

#include <conio.h>
#include <cuda_profiler_api.h>
#include <unistd.h>

#include <vector>

#include "scenes.h"

// The toolkit's own headers use such names, so the old functions cannot come back as macros.
namespace library {
struct __any {
  __any(...);
};
}

__constant__ int weights[3] = {1, 2, 3};
__device__ int total = 10;
__device__ int* totalPointer = &total;
__managed__ int visits = 5;

__global__ void weigh() {
  atomicAdd(totalPointer, weights[threadIdx.x]);
  atomicAdd(&visits, 1);
}

__global__ void twice(int* data) { data[threadIdx.x] *= 2; }

__global__ void number(cudaPitchedPtr box, int width) {
  float* row = (float*)((char*)box.ptr + (blockIdx.x * box.ysize + threadIdx.y) * box.pitch);
  row[threadIdx.x] = (blockIdx.x * blockDim.y + threadIdx.y) * width + threadIdx.x;
}

__global__ void stripes(float* image, size_t pitch) {
  ((float*)((char*)image + threadIdx.y * pitch))[threadIdx.x] = threadIdx.y;
}

__global__ void sumRows(int** rows, int* sums) { sums[threadIdx.x] = rows[threadIdx.x][0] + rows[threadIdx.x][1]; }
__global__ void throughNumber(size_t address) { ((int*)address)[threadIdx.x] = 7; }
__global__ void greet() { printf("device %d\n", threadIdx.x); }

__global__ void warpSum(int* sum) {
  int value = threadIdx.x;
  for (int step = 16; step > 0; step /= 2) value += __shfl_down(value, step);
  if (__any(value > 0) && threadIdx.x == 0) *sum = value;
}

__global__ void useShared(int* out) {
  extern __shared__ int room[];
  room[15000] = 4;
  *out = room[15000];
}

struct Group {
  unsigned kind : 7, size : 25;
  __device__ Group(int threads) { kind = 1, size = threads; }
};

__global__ void useBitFields(int* out) {
  Group group(blockDim.x);
  *out = group.size;
}

__device__ unsigned tickets;

__global__ void lastBlockResets(int* out) {
  out[blockIdx.x] = 1;
  __threadfence();
  if (atomicInc(&tickets, gridDim.x) == gridDim.x - 1) tickets = 0;
}

struct Matrix {
  int width, height;
  float* elements;
};

__global__ void scale(Matrix A, Matrix C, float factor) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < C.height && col < C.width) C.elements[row * C.width + col] = factor * A.elements[row * A.width + col];
}

int main(int argc, char** argv) {
  int host[64] = {0};
  int* device = nullptr;
  OK(cudaMalloc(&device, sizeof host));

  SCENE("symbols") {
    int value = 100;
    OK(cudaMemcpyToSymbol(weights, &value, sizeof value, sizeof value));
    weigh<<<1, 3>>>();
    weigh<<<1, 1>>>();
    OK(cudaMemcpyFromSymbol(&value, total, sizeof value));
    CHECK(value == 10 + 104 + 1 && visits == 9);
    OK(cudaDeviceReset());
    OK(cudaMemcpyFromSymbol(&value, total, sizeof value));
    CHECK(value == 10);
  }
  SCENE("shared-with-host") {
    int *managed, *pinned, *alias;
    OK(cudaMallocManaged(&managed, 16));
    OK(cudaMallocHost(&pinned, 16));
    OK(cudaHostRegister(host, sizeof host, cudaHostRegisterMapped));
    OK(cudaHostGetDevicePointer(&alias, host, 0));
    for (int i = 0; i < 4; ++i) managed[i] = pinned[i] = host[i] = i;
    OK(cudaMemPrefetchAsync(managed, 16, 0));
    for (int* data : {managed, pinned, alias, host}) twice<<<1, 4>>>(data);
    OK(cudaDeviceSynchronize());
    CHECK(managed[3] == 6 && pinned[3] == 6 && host[3] == 12);
    int* fresh;
    OK(cudaMallocManaged(&fresh, 4));
    fill<<<1, 1>>>(fresh, 1, 0);
    OK(cudaDeviceSynchronize());
    CHECK(*fresh == 0);
    managed[3] = 50;
    twice<<<1, 4>>>(managed);
    OK(cudaMemcpy(pinned, managed, 16, cudaMemcpyDefault));
    CHECK(pinned[3] == 100);
    OK(cudaFree(managed));
    OK(cudaFreeHost(pinned));
    OK(cudaHostUnregister(host));
  }
  SCENE("pitched") {
    float *image, rows[3][5], all[3 * 128];
    size_t pitch;
    OK(cudaMallocPitch(&image, &pitch, sizeof rows[0], 3));
    stripes<<<1, dim3(5, 3)>>>(image, pitch);
    OK(cudaMemcpy2D(rows, sizeof rows[0], image, pitch, sizeof rows[0], 3, cudaMemcpyDeviceToHost));
    OK(cudaMemcpy(all, image, pitch * 3, cudaMemcpyDeviceToHost));
    CHECK(pitch == 512 && rows[2][4] == 2 && all[128] == 1);
    OK(cudaMemset2D(image, pitch, 0, sizeof rows[0], 2));
    OK(cudaMemcpy2D(rows, sizeof rows[0], image, pitch, sizeof rows[0], 3, cudaMemcpyDeviceToHost));
    CHECK(rows[1][4] == 0 && rows[2][0] == 2);
  }
  SCENE("box") {
    float cells[2][3][4];
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(sizeof cells[0][0], 3, 2);
    OK(cudaMalloc3D(&copy.srcPtr, copy.extent));
    number<<<2, dim3(4, 3)>>>(copy.srcPtr, 4);
    copy.dstPtr = make_cudaPitchedPtr(cells, sizeof cells[0][0], 4, 3);
    copy.kind = cudaMemcpyDeviceToHost;
    OK(cudaMemcpy3D(&copy));
    CHECK(cells[1][2][3] == 23 && cells[0][1][0] == 4);
  }
  SCENE("streams") {
    cudaStream_t stream;
    cudaEvent_t start, end;
    float milliseconds = -1;
    int* copy;
    OK(cudaStreamCreate(&stream));
    OK(cudaEventCreate(&start));
    OK(cudaEventCreate(&end));
    OK(cudaMallocAsync(&copy, sizeof host, stream));
    OK(cudaEventRecord(start, stream));
    for (int at = 0; at < 64; at += 32) fill<<<1, 32, 0, stream>>>(device + at, 32, at);
    OK(cudaMemcpyAsync(copy, device, sizeof host, cudaMemcpyDeviceToDevice, stream));
    OK(cudaMemcpyAsync(host, copy, sizeof host, cudaMemcpyDeviceToHost, stream));
    OK(cudaLaunchHostFunc(stream, [](void* first) { *(int*)first = -1; }, host));
    OK(cudaEventRecord(end, stream));
    OK(cudaEventSynchronize(end));
    OK(cudaEventElapsedTime(&milliseconds, start, end));
    OK(cudaFreeAsync(copy, stream));
    CHECK(host[0] == -1 && host[63] == 63 && milliseconds >= 0);
  }
  SCENE("stored-pointers") {
    int *rows[2], **table, *unrelated;
    OK(cudaMalloc(&unrelated, 4));
    for (int row = 0; row < 2; ++row) {
      OK(cudaMalloc(&rows[row], 8));
      OK(cudaMemset(rows[row], row, 8));
    }
    OK(cudaMalloc(&table, sizeof rows));
    OK(cudaMemcpy(table, rows, sizeof rows, cudaMemcpyHostToDevice));
    sumRows<<<1, 2>>>(table, device);
    throughNumber<<<1, 2>>>((size_t)(device + 2));
    OK(cudaMemcpy(host, device, 16, cudaMemcpyDeviceToHost));
    CHECK(host[0] == 0 && host[1] == 0x02020202 && host[3] == 7);
  }
  SCENE("device") {
    cudaDeviceProp properties;
    int value = 0, grid = 0, block = 0;
    OK(cudaGetDeviceProperties(&properties, 0));
    OK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxBlockDimZ, 0));
    CHECK(properties.warpSize == 32 && properties.clockRate > 0 && properties.deviceOverlap && value == 64);
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, twice, 256, 0));
    OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, twice));
    CHECK(value == 4 && block == 1024 && grid == properties.multiProcessorCount);
    CHECK(cudaSetDevice(1) == cudaErrorInvalidDevice && cudaPeekAtLastError() == cudaErrorInvalidDevice);
    CHECK(strcmp(cudaGetErrorString(cudaGetLastError()), "invalid device ordinal") == 0);
    OK(cudaGetLastError());
    CHECK(cudaMalloc(&device, -4) == cudaErrorMemoryAllocation && cudaGetLastError() == cudaErrorMemoryAllocation);
    OK(cudaFuncSetAttribute(useShared, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
    useShared<<<1, 1, 65536>>>(device);
    OK(cudaGetLastError());
  }
  SCENE("old-names") {
    warpSum<<<1, 32>>>(device);
    OK(cudaThreadSynchronize());
    OK(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost));
    CHECK(host[0] == 496);
    OK(cudaProfilerStart());
    OK(cudaProfilerStop());
    OK(cudaThreadExit());
    getch();
  }
  SCENE("reserved-vector") {
    std::vector<int> values;
    values.reserve(4);
    fill<<<1, 4>>>(device, 4, 0);
    OK(cudaMemcpy(values.data(), device, 16, cudaMemcpyDeviceToHost));
    CHECK(values[3] == 3);
  }
  SCENE("bit-fields") useBitFields<<<1, 1>>>(device);
  SCENE("tickets") lastBlockResets<<<4, 1>>>(device);
  SCENE("many-allocations") {
    for (int round = 0; round < 2000; ++round) {
      OK(cudaFree(device));
      OK(cudaMalloc(&device, 4));
    }
    fill<<<1, 1>>>(device, 1, 0);
  }
  SCENE("printing") {
    greet<<<1, 2>>>();
    puts("host");
    cudaDeviceSynchronize();
    fputs("trouble\n", stderr);
    greet<<<1, 1>>>();
    return 3;
  }
  SCENE("asking") {
    int n = 0;
    printf("n? ");
    CHECK(scanf("%d", &n) == 1);
    printf("%d %s\n", n * 2, argv[2]);
  }
  SCENE("loop") {
    for (int round = 0; round < 500; ++round) fill<<<2, 32>>>(device, 64, round / 250);
    OK(cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost));
    CHECK(host[63] == 64);
    for (int round = 0; round < 20; ++round) twice<<<1, 64>>>(device);
    for (int threads = 1; threads <= 64; ++threads) fill<<<1, threads>>>(device + 1, threads - 1, 0);
    OK(cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost));
    CHECK(host[0] == 1 << 20);
  }
  SCENE("matrices") {
    Matrix A = {12, 5}, C = {12, 5};
    OK(cudaMallocManaged(&A.elements, 60 * sizeof(float)));
    OK(cudaMalloc(&C.elements, 60 * sizeof(float)));
    for (int i = 0; i < 60; ++i) A.elements[i] = i;
    scale<<<dim3(3, 2), dim3(4, 4)>>>(A, C, 2);  // scaling
    OK(cudaDeviceSynchronize());
    A.elements[59] = 0;
  }
  SCENE("hanging") {
    fill<<<1, 1>>>(device, 1, 0);
    puts("waiting");
    while (true) pause();
  }
}
