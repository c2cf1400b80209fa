#pragma once

#include "render/playback.hpp"
#include "ui/state/errand.hpp"
#include "ui/state/replay_questions.hpp"

namespace gridlens::ui {

class Workspace;

enum class Showing : uint8_t { Result, Block, Grid };

// Keeps the Replay of the view's focus block, and moves the animation through it or through the whole grid.
class Player {
 public:
  Player(Workspace& workspace, const std::function<void()>& wake);

  // Once a frame, before the panels. A Replay is made only if it is played or `replayWanted`.
  void update(bool replayWanted);

  bool canPlay() const;  // Something has run.
  bool usesSharedMemory() const;
  BlockOfRun followed() const;  // Needs canPlay.
  ReplayPtr replay() const;     // Of that block; null until it is made.
  std::string problem() const;  // Why it could not be.
  std::optional<Worker::Activity> activity() const;
  // The old picture may stay a moment longer, so that the animation does not blink out during a relaunch.
  bool holdsPicture() const;

  Showing showing() const { return showing_; }
  bool animates() const { return showing_ != Showing::Result && canPlay(); }
  render::Playback playback() const;         // As it is to be drawn.
  std::optional<uint32_t> position() const;  // In replay(), while that is shown.
  std::optional<int> line() const;           // Of the kernel's file: where the block is.
  bool playing() const { return playing_ && !stopAt_; }
  bool moving() const;
  double speed() const { return speed_; }
  Grain grain() const { return playback_.grain; }

  void show(Showing showing);
  void play(Showing showing);  // From the start.
  void toggle();
  void stepForward();
  void stepBack();
  void goToStart();
  void goToEnd();
  void goTo(const render::Playback& place);
  void goToFault(const Finding& finding);  // Of the focus block.
  void scaleSpeed(double factor);
  void setGrain(Grain grain);
  void reshape(const std::string& array, uint32_t columns) { playback_.columns[array] = columns; }

 private:
  using Clock = std::chrono::steady_clock;

  void adopt(const ReplayPtr& replay);
  void seekFault();
  void advance();
  void start();
  void pause();
  void stepGrid(int blocks);
  bool atEnd() const;

  Workspace& workspace_;
  uint64_t document_ = 0;
  Showing showing_ = Showing::Result;
  render::Playback playback_;
  bool playing_ = false;
  std::optional<uint32_t> stopAt_;  // A single step plays up to here.
  double speed_ = 1;
  Clock::time_point advanced_;
  std::optional<Finding> fault_;  // Its moment is being looked for.
  Errand<BlockOfRun, ReplayPtr> replays_;
  Errand<FaultQuestion, std::optional<uint32_t>> faults_;
};

}  // namespace gridlens::ui
