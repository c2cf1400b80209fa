#pragma once

// What the window asks of Replays. Each answer may take long, and throws Cancelled or Error.

#include "analysis/efficiency.hpp"
#include "analysis/inspector.hpp"
#include "model/engine.hpp"
#include "render/view.hpp"
#include "source/setup.hpp"

namespace gridlens::ui {

using ReplayPtr = std::shared_ptr<const Replay>;

struct BlockOfRun {
  std::shared_ptr<const source::Setup> setup;
  std::shared_ptr<const Trace> trace;
  uint32_t block = 0;
  bool operator==(const BlockOfRun&) const = default;
};

ReplayPtr replayOf(const BlockOfRun& question, const RunOptions& options);

struct FaultQuestion {
  ReplayPtr replay;
  Finding finding;
  bool operator==(const FaultQuestion&) const = default;
};

// The step in which the block shows the finding best.
std::optional<uint32_t> stepOfFault(const FaultQuestion& question, const RunOptions& options);

struct ThreadsQuestion {
  BlockOfRun followed;
  ReplayPtr replay;               // Of that block. Those of other blocks are made as needed.
  std::vector<uint32_t> threads;  // Numbers in the launch.
  std::optional<render::Cell> cell;
  // In the followed block. Without one, and in other blocks, each thread is seen just after it last wrote the cell.
  std::optional<uint32_t> position;
  bool operator==(const ThreadsQuestion&) const = default;
};

struct ThreadStory {
  std::vector<analysis::WorkedLine> lines;
  std::vector<analysis::VariableValue> variables;
  std::vector<analysis::TouchedCells> reads;
  bool isLive = false;  // It is at the question's position.
  bool isCut = false;   // The Replay ends too early to tell it all.
};

using ThreadStories = std::map<uint32_t, ThreadStory>;
ThreadStories storiesOf(const ThreadsQuestion& question, const RunOptions& options);

using CellsOfLines = std::map<int, std::vector<analysis::TouchedCells>>;
CellsOfLines cellsOfLinesIn(const ReplayPtr& replay, const RunOptions& options);

std::vector<analysis::AccessSummary> accessesIn(const ReplayPtr& replay, const RunOptions& options);

// One load, store or atomic of the source.
struct AccessKey {
  int line = 0;
  int array = 0;
  AccessOp op = AccessOp::Load;
  bool operator==(const AccessKey&) const = default;
};

inline AccessKey keyOf(const analysis::Request& request) { return {request.line, request.array, request.op}; }

struct RequestQuestion {
  ReplayPtr replay;
  AccessKey access;
  uint32_t warp = 0;
  uint32_t position = 0;
  bool operator==(const RequestQuestion&) const = default;
};

// The warp's last such request before the position, or else its first.
std::optional<analysis::Request> requestAt(const RequestQuestion& question, const RunOptions& options);

}  // namespace gridlens::ui
