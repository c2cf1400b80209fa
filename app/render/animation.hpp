#pragma once

#include "render/board.hpp"
#include "render/follow_camera.hpp"
#include "render/legend.hpp"
#include "render/moment.hpp"
#include "render/playback.hpp"
#include "render/tooltip.hpp"

namespace gridlens::render {

// The canvas's layer for a Playback: what the followed block has done so far, drawn over the launch's picture.
class Animation {
 public:
  void play(Playback playback) { playback_ = std::move(playback); }

  // Once in each frame, before all else.
  void update(const Stage& stage);

  bool follows() const { return replay_ != nullptr; }
  bool plays() const { return follows() || playback_.gridShare; }
  // The followed block, or the latest one of the whole grid.
  std::optional<uint> block() const { return block_; }
  const std::vector<Panel>& sharedPanels() const { return panels_; }
  std::vector<LegendItem> legend(const Stage& stage, const Palette& colors) const;

  // True if it moved a camera.
  bool aim(const std::vector<Frame>& frames, View& view, float scale);
  // Fades the blocks that have yet to run.
  void veil(PlacedPanel& placed, const Stage& stage, float scale) const;

  void drawCard(Painter& painter, const Stage& stage, Rect card) const;
  void drawCells(Painter& painter, const Board& board, ColorMode mode);
  // The values of `thread`, if it is one of this block, stand out.
  void drawFlights(Painter& painter, const Board& board, std::optional<uint32_t> thread) const;
  void drawCounts(Painter& painter, Rect area) const;

  // Empty for a cell that the followed block has no part in.
  std::vector<TooltipLine> describe(const Panel& panel, int64_t element) const;

 private:
  float progress() const;
  const Snapshot& snapshot() const;
  uint32_t waitingIn(uint32_t warp) const;
  void drawArray(Painter& painter, const PlacedPanel& placed) const;
  void drawThreads(Painter& painter, const PlacedPanel& placed) const;

  Playback playback_;
  std::shared_ptr<const Replay> replay_;  // Null unless it is followed, and is of the launch on stage.
  std::map<std::string, uint32_t> columns_;
  std::vector<Panel> panels_;
  std::optional<Moment> moment_;
  std::optional<uint> block_;
  std::vector<Color> colors_;  // Of the block's threads.
  FollowCamera camera_;
};

void drawLights(Painter& painter, const Board& board, const std::vector<Light>& lights);

}  // namespace gridlens::render
