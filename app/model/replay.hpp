#pragma once

// Every step of one block, in one legal order. Threads are numbered within the block here, and arrays as in a Trace.
// A position is a number of steps done: 0 is before the first step, and steps().size() after the last.

#include <functional>
#include <span>
#include <stop_token>

#include "model/replay_events.hpp"
#include "model/replay_state.hpp"
#include "model/replay_timeline.hpp"

namespace gridlens {

enum class WarpOrder : uint8_t {
  Lockstep,  // All warps do a line, one after another, before any does the next.
  Rising,    // Warp 0 runs until it must wait, then warp 1…
  Falling
};

// The first time that the block read, or wrote, a cell of global or constant memory.
struct Touch {
  uint32_t element = 0;
  uint32_t step = 0;
  uint16_t thread = 0;
};

// A store or atomic that reached global memory.
struct GlobalWrite {
  ReplayCell cell;
  uint32_t step = 0;
  int32_t site = 0;
  uint16_t thread : 15 = 0;
  bool isVariable : 1 = false;  // The value is `variable` itself, not something worked out from it.
  int16_t variable = -1;  // Of Kernel::values: the one in which the value grew, such as a sum. -1 if there is none.
  uint32_t offset = 0;    // In bytes from the array's start.
  uint64_t value = 0;
};

// What is known once the block has run.
struct ReplayOutline {
  std::shared_ptr<const Launch> launch;
  uint32_t block = 0;
  std::vector<ArrayInfo> arrays;  // Shared ones with their inferred shape and padding.
  std::vector<int> shared;        // The shared arrays, in the order of ReplayState::shared.
  Timeline timeline;
  std::vector<std::vector<Touch>> read;     // For each array, by step.
  std::vector<std::vector<Touch>> written;  // Likewise.
  std::vector<GlobalWrite> writes;          // By step.

  WarpOrder order = WarpOrder::Lockstep;
  bool races = false;              // Among the threads of this block.
  bool showsDamage = false;        // In this order the race changes what threads read or write.
  bool cut = false;                // It was too long, and ends before the block does.
  uint32_t blocksBefore = 0;       // Blocks 0 up to this one ran first, since it reads what they write.
  std::vector<std::string> notes;  // Sentences that say all this. The first is about the order.

  uint32_t threads() const { return static_cast<uint32_t>(launch->block.count()); }
  uint32_t warps() const { return (threads() + 31) / 32; }
  uint32_t threadInLaunch(uint32_t thread) const { return block * threads() + thread; }
  std::span<const Touch> readBefore(int array, uint32_t position) const;
  std::span<const Touch> writtenBefore(int array, uint32_t position) const;
  std::span<const GlobalWrite> writesBefore(uint32_t position) const;
};

std::vector<std::string> notesOn(const ReplayOutline& replay);

// Gets the lanes of one warp's load, store or atomic, in rising order.
using RequestVisitor = std::function<void(std::span<const ReplayAccess>)>;

// It never changes, and is safe to use from any thread. cpu::makeReplay makes one.
class Replay : public ReplayOutline {
 public:
  virtual ~Replay() = default;

  // These run the block again from the nearest checkpoint: keep what they give while the position stands still.
  virtual ReplayState stateAt(uint32_t position) const = 0;
  virtual ReplayEvents eventsOf(StepRange range) const = 0;
  // Its time follows the length of the range. Throws Cancelled.
  virtual void forEachRequest(StepRange range, const RequestVisitor& visit, const std::stop_token& stop = {}) const = 0;

  // The bytes of a cell of global or constant memory at this position.
  virtual Bytes globalValue(ReplayCell cell, uint32_t position) const = 0;
};

// A value on its way to an output cell that its thread has yet to write.
struct PartialResult {
  ReplayCell cell;
  uint16_t thread = 0;
  int variable = 0;
  uint64_t bits = 0;  // Of that variable's type.
};

// For each thread, the variable that it will store next, where that is set by now.
std::vector<PartialResult> partialResults(const Replay& replay, const ReplayState& state);

// The array as rows of so many columns, for a user who knows better than the inferred shape. 0 makes it flat.
Shape withColumns(const ArrayInfo& array, uint32_t columns);

}  // namespace gridlens
