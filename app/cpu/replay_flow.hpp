#pragma once

#include "cpu/replay_script.hpp"
#include "model/replay_events.hpp"

namespace gridlens::cpu {

// Where one thread's value came from.
struct Lineage {
  ReplayCell copyOf;        // Set while it is just what a load gave.
  ReplayCell origin;        // …and the global cell behind that.
  uint32_t newest = 0;      // The thread's loads are numbered from 1.
  uint32_t loads = 0;       // Bit i: load number `newest` - i went into it.
  int16_t variable = -1;    // The last named variable that it passed through.
  bool isVariable = false;  // Nothing was done to it since.
};

// Follows the values of one warp from its loads to its stores.
class DataFlow {
 public:
  DataFlow() = default;
  explicit DataFlow(const Script& script);

  // Call it before the op runs. Gives how many of its first two sources came from memory.
  int compute(const Op& op, Carry carry, uint32_t lanes, const Registers& registers);
  // For a result that comes from elsewhere, such as a shuffle's.
  void mix(const Op& op, uint32_t lanes);
  void name(Slot slot, uint32_t lanes, int variable);

  void load(Slot result, uint32_t lane, ReplayCell cell, ReplayCell origin);
  // Local memory only holds values on their way.
  void storeLocal(Slot value, uint32_t lane, uint32_t place);
  void loadLocal(Slot result, uint32_t lane, uint32_t place);

  // Whether anything in it may have come from memory.
  bool carries(Slot slot) const { return !slots_[slot.index].lanes.empty(); }
  const Lineage& lineageOf(Slot slot, uint32_t lane) const;
  Making makingOf(Slot slot, uint32_t lane) const;
  std::vector<ReplayCell> sourcesOf(Slot slot, uint32_t lane) const;

  size_t bytes() const;

 private:
  static constexpr uint32_t kRemembered = 32;

  struct Held {
    uint32_t constant = 0;       // A bit for each lane.
    std::vector<Lineage> lanes;  // Empty while nothing in it came from memory.
  };

  void select(const Op& op, uint32_t lanes, const Registers& registers);
  void put(Slot slot, uint32_t lane, const Lineage& lineage, bool isConstant);
  bool isConstant(Slot slot, uint32_t lane) const { return (slots_[slot.index].constant >> lane & 1) != 0; }

  std::vector<Held> slots_;
  std::vector<Held> local_;  // For each of the first words of local memory.
  std::array<uint32_t, 32> loadCounts_{};
  std::vector<ReplayCell> recent_;  // Each lane's last loads, as a ring.
};

}  // namespace gridlens::cpu
