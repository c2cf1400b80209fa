#include "render/animation.hpp"

#include <fmt/format.h>

#include "render/pace.hpp"

namespace gridlens::render {
namespace {

// The window may bring a new Replay a few frames before or after its Trace is on stage.
bool belongsTo(const Replay& replay, const Stage& stage) {
  const Launch &ours = *replay.launch, &shown = stage.launch();
  return ours.kernel == shown.kernel && ours.grid == shown.grid && ours.block == shown.block &&
         stage.trace().rejections.empty() &&
         std::ranges::equal(replay.arrays, stage.trace().arrays, {}, &ArrayInfo::bytes, &ArrayInfo::bytes);
}

std::vector<Panel> sharedPanelsOf(const Replay& replay, const std::map<std::string, uint32_t>& columns) {
  std::vector<Panel> panels;
  for (const int index : replay.shared) {
    ArrayInfo array = replay.arrays[index];
    if (const auto chosen = columns.find(array.name); chosen != columns.end())
      array.shape = withColumns(array, chosen->second);
    if (array.bytes != 0) panels.push_back(sharedPanel(array, index));
  }
  return panels;
}

std::string_view meaningOf(Tone tone, bool isShared) {
  if (tone == Tone::Coming) return "The block has yet to read it";
  if (tone == Tone::Awaited) return "The block has yet to write it";
  if (tone == Tone::Partial) return "The result so far, still in a variable";
  if (tone == Tone::Constant) return "Filled with a constant";
  if (tone == Tone::Used) return isShared ? "Stale: left over from an earlier phase" : "The block has read it";
  return tone == Tone::Blank ? "Nobody has written it" : "";
}

}  // namespace

void Animation::update(const Stage& stage) {
  const auto replay = playback_.follows() && belongsTo(*playback_.replay, stage) ? playback_.replay : nullptr;
  if (replay != replay_) moment_.reset();
  if (replay != replay_ || columns_ != playback_.columns)
    panels_ = replay ? sharedPanelsOf(*replay, playback_.columns) : std::vector<Panel>{};
  replay_ = replay;
  columns_ = playback_.columns;
  block_.reset();
  if (replay) {
    const StepRange range = stretchOf(playback_);
    if (!moment_ || moment_->range != range) moment_.emplace(*replay, range);
    block_ = replay->block;
  } else if (playback_.gridShare && stage.trace().rejections.empty()) {
    const uint32_t done = blocksDone(*playback_.gridShare, stage.launch().grid.count());
    if (done != 0) block_ = stage.blockStarted(done - 1);
  }
}

float Animation::progress() const {
  return playback_.progress > 0 && moment_.value().range.begin == playback_.position ? playback_.progress : 1;
}

const Snapshot& Animation::snapshot() const {
  return progress() < kLanding ? moment_.value().before : moment_.value().after;
}

// Lanes are shown waiting even if the stretch that brought them to the barrier also opened it.
uint32_t Animation::waitingIn(uint32_t warp) const {
  const float arrival = kLanding * static_cast<float>(warp + 1) / static_cast<float>(replay_->warps() + 1);
  const uint32_t arrived = progress() > arrival ? moment_.value().arriving[warp] : 0;
  return snapshot().state.warps[warp].waiting | arrived;
}

bool Animation::aim(const std::vector<Frame>& frames, View& view, float scale) {
  const auto cameras = view.cameras;
  if (!follows()) camera_.release(view);
  for (const Frame& frame : frames)
    if (follows() && frame.panel->isBuffer()) camera_.aim(*replay_, moment_.value().range, frame, view, scale);
  return cameras != view.cameras;
}

void Animation::veil(PlacedPanel& placed, const Stage& stage, float scale) const {
  const Panel& panel = placed.panel();
  Coloring& coloring = placed.paint.coloring;
  if (follows()) coloring.quiet = coloring.plain;  // Shades of grey now tell what the block has yet to read.
  if (!plays() || !panel.isOutput || panel.kind == Panel::Kind::Block) return;
  const uint64_t blocks = stage.launch().grid.count();
  Source& source = placed.paint.source;
  source.order = follows() || !stage.trace().blocks ? kByNumber : kAsStarted;
  source.played =
      follows() ? replay_->block + (panel.isBuffer() ? 0 : 1) : blocksDone(playback_.gridShare.value_or(1), blocks);
  if (!follows() && source.played == blocks) source.order = kAllPlayed;
  // Finding the marks of cells this small visits them all, which no frame has time for.
  if (source.order != kAllPlayed && placed.mapping.cell() < 8 * scale) placed.paint.marks &= ~kStrikingMarks;
}

std::vector<TooltipLine> Animation::describe(const Panel& panel, int64_t element) const {
  if (!follows() || panel.array < 0 || static_cast<uint64_t>(element) >= panel.sheet.count) return {};
  const ReplayCell cell{panel.array, static_cast<uint32_t>(element)};
  const auto found = snapshot().cells[cell.array].find(cell.element);
  if (found == snapshot().cells[cell.array].end()) return {};
  const CellState& state = found->second;
  const std::string& value = textOf(*replay_, snapshot(), cell, state);
  const std::string name = elementName(replay_->arrays[cell.array], element);
  std::vector<TooltipLine> lines{{value.empty() ? name : name + " = " + value, TooltipLine::Role::Heading}};
  const Dim3 block = replay_->launch->block;
  if (state.tone != Tone::Blank)
    lines.push_back({.text = fmt::format("thread ({})", placeText(block.placeOf(state.thread), block)),
                     .swatch = colors_[state.thread]});
  const auto& shared = snapshot().state.shared;
  const auto array = std::ranges::find(shared, cell.array, &SharedArray::array);
  if (const ReplayCell origin = array != shared.end() ? array->cells[cell.element].origin : ReplayCell{})
    lines.push_back({"A copy of " + elementName(replay_->arrays[origin.array], origin.element)});
  const auto meaning = (state.marks & kPadding) != 0 ? "Padding" : meaningOf(state.tone, array != shared.end());
  if (!meaning.empty()) lines.push_back({std::string(meaning), TooltipLine::Role::Aside});
  if ((state.marks & kRaced) != 0) lines.push_back({"This access races with another", TooltipLine::Role::Fault});
  return lines;
}

}  // namespace gridlens::render
