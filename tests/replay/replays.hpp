#pragma once

#include <gmock/gmock.h>

#include "analysis/narration.hpp"
#include "cpu/replay.hpp"
#include "support/launches.hpp"

namespace gridlens::test {

using ReplayPtr = std::shared_ptr<const Replay>;

inline ReplayPtr replayOf(const Launch& launch, uint32_t block = 0, const cpu::ReplayOptions& options = {}) {
  return cpu::makeReplay(std::make_shared<const Launch>(launch), block, options);
}

inline source::Settings product(uint32_t tile, int m, int n, int k) {
  return {.block = Dim3{tile, tile},
          .values = {{"m", std::to_string(m)}, {"n", std::to_string(n)}, {"k", std::to_string(k)}}};
}

inline source::Settings transposition(uint32_t tile, int width, int height) {
  return {.block = Dim3{tile, tile}, .values = {{"width", std::to_string(width)}, {"height", std::to_string(height)}}};
}

inline int arrayCalled(const Replay& replay, std::string_view name) {
  return static_cast<int>(std::ranges::find(replay.arrays, name, &ArrayInfo::name) - replay.arrays.begin());
}

inline const SharedArray& sharedCalled(const Replay& replay, const ReplayState& state, std::string_view name) {
  return *std::ranges::find(state.shared, arrayCalled(replay, name), &SharedArray::array);
}

template <class T>
T numberIn(const Bytes& bytes, size_t index = 0) {
  T value;
  std::memcpy(&value, bytes.data() + index * sizeof value, sizeof value);
  return value;
}

template <class T>
T resultOf(const Replay& replay, std::string_view name, uint32_t element) {
  return numberIn<T>(replay.globalValue({arrayCalled(replay, name), element}, replay.timeline.end()));
}

inline std::vector<std::string> labelsOf(const Replay& replay) {
  std::vector<std::string> labels;
  labels.reserve(replay.timeline.phases.size());
  for (const Phase& phase : replay.timeline.phases) labels.push_back(phase.label);
  return labels;
}

inline std::vector<std::string> storyOf(const Replay& replay, Grain grain) {
  std::vector<std::string> story;
  for (StepRange range; range.end < replay.timeline.end();) {
    range = replay.timeline.around(range.end, grain);
    story.push_back(analysis::narrate(replay, range, replay.eventsOf(range)));
  }
  return story;
}

constexpr std::string_view kStencil = R"(/* gridlens
  param  n = 100
  input  in[n] = ramp
  output out[n]
  block  64
*/
__global__ void blur(const int* in, int* out, int n) {
  __shared__ int s[64 + 2];
  int i = blockIdx.x * blockDim.x + threadIdx.x, t = threadIdx.x + 1;
  s[t] = i < n ? in[i] : 0;
  if (t == 1) s[0] = i > 0 ? in[i - 1] : 0;
  if (t == 64) s[65] = i + 1 < n ? in[i + 1] : 0;
  __syncthreads();
  if (i < n)
    out[i] = s[t - 1] + s[t] + s[t + 1];
})";

constexpr std::string_view kReduction = R"(/* gridlens
  input  in[128] = ramp
  output out[2]
  block  64
  grid   2
*/
__global__ void total(const int* in, int* out) {
  __shared__ int s[64];
  int t = threadIdx.x;
  s[t] = in[blockIdx.x * 64 + t];
  __syncthreads();
  for (int d = 32; d > 0; d /= 2) {
    if (t < d)
      s[t] += s[t + d];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = s[0];
})";

}  // namespace gridlens::test
