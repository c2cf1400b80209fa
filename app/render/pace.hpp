#pragma once

#include <algorithm>

#include "model/replay_timeline.hpp"

namespace gridlens::render {

// How long the stretch that starts here plays. The rounds of a long loop go quickly.
double secondsOf(const Timeline& timeline, uint32_t position, Grain grain);
double secondsOfGrid(uint64_t blocks);

inline uint32_t blocksDone(double share, uint64_t blocks) {
  return static_cast<uint32_t>(std::clamp(share, 0.0, 1.0) * static_cast<double>(blocks) + 1e-4);
}

// Within a stretch, values are in flight up to this progress. For the rest of it they lie where they landed.
constexpr float kLanding = 0.78F;

}  // namespace gridlens::render
