#pragma once

#include <vector>

#include "model/trace.hpp"

namespace gridlens {

// An element within its array.
struct ReplayCell {
  int32_t array = -1;
  uint32_t element = 0;
  explicit operator bool() const { return array >= 0; }
  auto operator<=>(const ReplayCell&) const = default;
};

enum class AccessOp : uint8_t { Load, Store, Atomic };

// How a stored value came about, by the data flow that was executed.
enum class Making : uint8_t {
  Constant,  // A literal or an argument, such as the zero that fills a tile past the edge.
  Copy,      // What one load gave, unchanged.
  Computed
};

// One thread's access to global, constant or shared memory.
struct ReplayAccess {
  int64_t element = 0;  // It may lie outside the array.
  int64_t offset = 0;   // In bytes from the array's start.
  uint64_t value = 0;   // The Site::bytes that were loaded or stored; after an atomic, what the cell holds.
  ReplayCell origin;    // The global cell of which a value in shared memory is a copy, if it is one.
  uint32_t step = 0;
  int32_t site = 0;
  int32_t array = -1;  // -1 for a pointer into no array.
  uint16_t thread = 0;
  AccessOp op = AccessOp::Load;
  Making making = Making::Copy;  // Stores and atomics.
  bool refused = false;          // Out of bounds or misaligned, and so not performed.
  bool neverWritten = false;     // It read shared memory that nobody had written.
  bool races = false;            // With an earlier access of this block.

  ReplayCell cell() const { return refused ? ReplayCell{} : ReplayCell{array, static_cast<uint32_t>(element)}; }
  bool operator==(const ReplayAccess&) const = default;
};

// A load that fed a store. A copy has one; a computed value one for each of the thread's last 32 loads that went into
// it. A store with none, such as of a constant, has one flight without `from`.
struct Flight {
  ReplayCell from;
  uint32_t store = 0;  // Index into ReplayEvents::accesses, which says where to, by whom and what.
  bool operator==(const Flight&) const = default;
};

// What happens in some steps.
struct ReplayEvents {
  static constexpr size_t kMostAccesses = 1 << 16;

  std::vector<ReplayAccess> accesses;  // In the order they happen.
  std::vector<Flight> flights;         // By store.
  std::vector<int> variables;          // Of Kernel::values: those that some thread set, in that order.
  std::vector<int> fedVariables;       // Those of them that loaded values went into.
  bool complete = true;                // False if it ends early, at about kMostAccesses.
  bool operator==(const ReplayEvents&) const = default;
};

}  // namespace gridlens
