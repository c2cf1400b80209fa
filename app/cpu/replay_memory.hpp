#pragma once

#include "cpu/replay_block.hpp"
#include "cpu/replay_overlay.hpp"

namespace gridlens::cpu {

// What each access to a writable buffer found there. With it a block can run again from any checkpoint, although
// checkpoints hold no global memory.
struct Tape {
  std::vector<uint64_t> values;
  std::vector<bool> races;
};

// Global memory for a run: either live, and then perhaps taped, or played back.
struct GlobalMemory {
  Overlay* live = nullptr;
  Tape* recording = nullptr;
  const Tape* playing = nullptr;
};

// Who wants to know what a run does. All may be left out.
struct Audience {
  RequestVisitor requests;
  ReplayEvents* events = nullptr;
  std::vector<GlobalWrite>* writes = nullptr;
};

// Performs the loads, stores and atomics of a replayed block.
class ReplayMemory {
 public:
  ReplayMemory(const Script& script, ReplayedBlock& block, GlobalMemory global, const Audience& audience)
      : script_(script), block_(block), global_(global), audience_(audience), unwritten_(script) {}

  // False if it touched local memory only.
  bool execute(const Op& op, ReplayedWarp& warp, uint32_t lanes);

 private:
  // One lane's access while it is performed.
  struct Turn {
    const Op& op;
    AccessForm form;
    ReplayedWarp& warp;
    uint32_t lane;
    ReplayAccess& access;
    uint64_t found = 0;

    uint32_t offset() const { return static_cast<uint32_t>(access.offset); }
  };

  const ArrayState* locate(Turn& turn) const;
  void update(Turn& turn, bool isShared) const;
  bool races(const Turn& turn, uint64_t* words) const;
  void inLocal(Turn& turn, const ArrayState& array);
  void inShared(Turn& turn, const ArrayState& array);
  void noteInShared(Turn& turn, const ArrayState& array, SharedArray& shared);
  void inGlobal(Turn& turn);
  void report(const Turn& turn, bool isShared);

  const Script& script_;
  ReplayedBlock& block_;
  GlobalMemory global_;
  const Audience& audience_;
  const Overlay unwritten_;
  std::array<ReplayAccess, 32> accesses_;
};

}  // namespace gridlens::cpu
