#include "model/replay.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace gridlens {
namespace {

template <class Dated>
std::span<const Dated> before(const std::vector<Dated>& all, uint32_t position) {
  return {all.begin(), std::ranges::lower_bound(all, position, {}, &Dated::step)};
}

std::string_view orderText(const ReplayOutline& replay) {
  if (replay.warps() == 1) return "the threads of the block's one warp keep in step";
  if (replay.order == WarpOrder::Lockstep) return "all warps do a line before any does the next";
  return replay.order == WarpOrder::Rising ? "each warp runs until it must wait, the first warp first"
                                           : "each warp runs until it must wait, the last warp first";
}

std::string_view raceText(const ReplayOutline& replay) {
  if (replay.showsDamage) return "The block has a race, and in this order the damage shows.";
  return replay.warps() == 1
             ? "The block has a race. One warp keeps in step, which can hide it: try a block of more than 32 threads."
             : "The block has a race, so another order may give another result.";
}

}  // namespace

std::span<const Touch> ReplayOutline::readBefore(int array, uint32_t position) const {
  return before(read[array], position);
}

std::span<const Touch> ReplayOutline::writtenBefore(int array, uint32_t position) const {
  return before(written[array], position);
}

std::span<const GlobalWrite> ReplayOutline::writesBefore(uint32_t position) const { return before(writes, position); }

std::vector<std::string> notesOn(const ReplayOutline& replay) {
  std::vector notes{fmt::format("This is one legal order of many: {}.", orderText(replay))};
  if (replay.races) notes.emplace_back(raceText(replay));
  if (replay.blocksBefore != 0)
    notes.push_back(fmt::format("The block reads what other blocks write, so the grid's first {} ran before it.",
                                replay.blocksBefore == 1 ? "block" : fmt::format("{} blocks", replay.blocksBefore)));
  if (replay.cut)
    notes.push_back(fmt::format("The replay stops after {} steps, with the block still running at line {}.",
                                replay.timeline.end(), replay.timeline.steps.back().line));
  return notes;
}

std::vector<PartialResult> partialResults(const Replay& replay, const ReplayState& state) {
  constexpr size_t kLookAhead = 1 << 16;
  const auto coming = std::span(replay.writes).subspan(replay.writesBefore(state.position).size());
  std::vector<PartialResult> results;
  std::vector<bool> seen(replay.threads());
  for (const GlobalWrite& write : coming.first(std::min(coming.size(), kLookAhead))) {
    if (write.variable < 0 || seen[write.thread]) continue;
    seen[write.thread] = true;
    if (const auto bits = state.valueOf(write.variable, write.thread))
      results.push_back({write.cell, write.thread, write.variable, *bits});
  }
  return results;
}

}  // namespace gridlens
