// native LESSON SIZE: the kernel time of a lesson in milliseconds, with 16 × 16 blocks, for running under a checker.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#define TILE 16
#include "../../kernels/index-fill.cu"
#include "../../kernels/matmul-tiled.cu"
#include "../../kernels/matmul.cu"
#include "../../kernels/transpose-tiled.cu"

int main(int count, char** words) {
  if (count != 3) return 2;
  const std::string lesson = words[1];
  const int n = std::atoi(words[2]);
  float* buffers[3];
  for (float*& buffer : buffers) {
    cudaMalloc(&buffer, sizeof(float) * n * n);
    cudaMemset(buffer, 0, sizeof(float) * n * n);
  }
  const auto [a, b, c] = buffers;
  const dim3 block(TILE, TILE), grid((n + TILE - 1) / TILE, (n + TILE - 1) / TILE);
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);

  // A run of over a second gains nothing from warming up or repeating.
  std::vector<float> times;
  while (times.size() < 6 && (times.empty() || times.back() < 1000)) {
    cudaEventRecord(start);
    if (lesson == "index-fill") indexFill<<<grid, block>>>(reinterpret_cast<int*>(c), n, n, 1);
    if (lesson == "matmul") matmul<<<grid, block>>>(a, b, c, n, n, n);
    if (lesson == "matmul-tiled") matmulTiled<<<grid, block>>>(a, b, c, n, n, n);
    if (lesson == "transpose-tiled") transposeTiled<<<grid, block>>>(a, c, n, n);
    cudaEventRecord(end);
    if (cudaEventSynchronize(end) != cudaSuccess) return 1;
    cudaEventElapsedTime(&times.emplace_back(), start, end);
  }
  if (times.size() > 1) times.erase(times.begin());
  std::sort(times.begin(), times.end());
  std::printf("%.3f\n", times[times.size() / 2]);
}
