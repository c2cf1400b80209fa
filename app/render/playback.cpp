#include "render/playback.hpp"

#include <algorithm>

#include "model/replay.hpp"
#include "render/pace.hpp"

namespace gridlens::render {

double secondsOf(const Timeline& timeline, uint32_t position, Grain grain) {
  const StepRange phase = timeline.around(position, Grain::Phase);
  if (grain == Grain::Phase) return 2.4;
  if (grain == Grain::Warp) return std::clamp(12.0 / (phase.end - phase.begin), 0.04, 0.7);
  const auto& ends = grain == Grain::Line ? timeline.lineEnds : timeline.actionEnds;
  const auto stretches = std::ranges::upper_bound(ends, phase.end) - std::ranges::upper_bound(ends, phase.begin);
  return std::clamp(4.5 / static_cast<double>(std::max<ptrdiff_t>(stretches, 1)), 0.04, 1.5);
}

double secondsOfGrid(uint64_t blocks) { return std::clamp(0.4 * static_cast<double>(blocks), 1.0, 10.0); }

StepRange stretchOf(const Playback& playback) {
  if (!playback.follows()) return {};
  const Timeline& timeline = playback.replay->timeline;
  const uint32_t position = std::min(playback.position, timeline.end());
  if (playback.progress > 0 && position < timeline.end()) return {position, timeline.after(position, playback.grain)};
  return {timeline.before(position, playback.grain), position};
}

std::optional<Step> stepOf(const Playback& playback) {
  const StepRange range = stretchOf(playback);
  return range.empty() ? std::nullopt : std::optional(playback.replay->timeline.steps[range.end - 1]);
}

bool advance(Playback& playback, double seconds, uint64_t blocksInGrid) {
  if (playback.gridShare) {
    playback.gridShare = std::min(*playback.gridShare + seconds / secondsOfGrid(blocksInGrid), 1.0);
    return *playback.gridShare < 1;
  }
  if (!playback.replay) return false;
  const Timeline& timeline = playback.replay->timeline;
  while (playback.position < timeline.end()) {
    const double length = secondsOf(timeline, playback.position, playback.grain);
    const auto progress = static_cast<float>(playback.progress + seconds / length);
    if (progress < 1) {
      playback.progress = progress;
      return true;
    }
    seconds = (progress - 1) * length;
    playback.position = timeline.after(playback.position, playback.grain);
    playback.progress = 0;
  }
  playback.progress = 0;
  return false;
}

}  // namespace gridlens::render
