#pragma once

#include <array>
#include <optional>
#include <vector>

#include "model/replay_events.hpp"

namespace gridlens {

enum class Freshness : uint8_t {
  NeverWritten,
  Fresh,
  Constant,  // Fresh, but filled with a constant.
  Stale      // It was used in an earlier phase, and this phase writes its array anew.
};

struct SharedCell {
  static constexpr uint32_t kNever = UINT32_MAX;

  ReplayCell origin;              // The global cell of which it is a copy, if it is one.
  uint32_t writtenAt = kNever;    // Steps.
  uint32_t firstReadAt = kNever;  // Since it was written.
  uint16_t writer = 0;
  Making making = Making::Constant;
  Freshness freshness = Freshness::NeverWritten;
  bool operator==(const SharedCell&) const = default;
};

struct SharedArray {
  int array = 0;
  Bytes bytes;
  std::vector<SharedCell> cells;
  bool operator==(const SharedArray&) const = default;
};

// Accesses by single threads; a vector counts once. Constant memory counts as global.
struct AccessCounts {
  uint64_t globalLoads = 0;
  uint64_t globalStores = 0;
  uint64_t sharedLoads = 0;
  uint64_t sharedStores = 0;
  uint64_t atomics = 0;
  bool operator==(const AccessCounts&) const = default;
};

struct WarpState {
  uint32_t alive = 0;    // A bit for each lane that has not exited.
  uint32_t waiting = 0;  // …that waits at a barrier.
  int line = 0;          // Where it waits, or what it does next. 0 once it has exited.
  bool operator==(const WarpState&) const = default;
};

// One of Kernel::values in one warp.
struct WarpVariable {
  std::array<uint64_t, 32> bits{};
  uint32_t set = 0;    // A bit for each lane in which it has a value.
  uint32_t setAt = 0;  // The latest step that gave it one.
  bool operator==(const WarpVariable&) const = default;
};

// The block at one position. For global memory see ReplayOutline::readBefore and Replay::globalValue.
struct ReplayState {
  uint32_t position = 0;
  std::vector<SharedArray> shared;
  std::vector<WarpState> warps;
  std::vector<std::vector<WarpVariable>> variables;  // For each warp, for each of Kernel::values.
  AccessCounts counts;                               // So far.

  std::optional<uint64_t> valueOf(int variable, uint32_t thread) const {
    const WarpVariable& held = variables[thread / 32][variable];
    return (held.set >> thread % 32 & 1) != 0 ? std::optional(held.bits[thread % 32]) : std::nullopt;
  }
  bool operator==(const ReplayState&) const = default;
};

}  // namespace gridlens
