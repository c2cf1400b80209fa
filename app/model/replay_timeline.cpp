#include "model/replay_timeline.hpp"

#include <algorithm>

namespace gridlens {

size_t Timeline::phaseOf(uint32_t step) const {
  const auto found = std::ranges::upper_bound(phases, step, {}, [](const Phase& phase) { return phase.steps.end; });
  return std::min<size_t>(found - phases.begin(), phases.size() - 1);
}

StepRange Timeline::around(uint32_t step, Grain grain) const {
  step = std::min(step, end() - 1);
  if (grain == Grain::Warp) return {step, step + 1};
  if (grain == Grain::Phase) return phases[phaseOf(step)].steps;
  const auto& ends = grain == Grain::Line ? lineEnds : actionEnds;
  const auto found = std::ranges::upper_bound(ends, step);
  return {found == ends.begin() ? 0 : found[-1], *found};
}

uint32_t Timeline::after(uint32_t position, Grain grain) const { return around(position, grain).end; }

uint32_t Timeline::before(uint32_t position, Grain grain) const {
  return position == 0 ? 0 : around(position - 1, grain).begin;
}

}  // namespace gridlens
