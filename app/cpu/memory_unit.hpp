#pragma once

#include "cpu/block_state.hpp"

namespace gridlens::cpu {

// Performs an atomic, and gives what the place held.
uint64_t updateAt(uint8_t* place, uint32_t bytes, const Op& op, bool isShared, uint64_t operand, uint64_t replacement);

// Checks and performs the loads, stores and atomics of one block.
class MemoryUnit {
 public:
  MemoryUnit(const LaunchContext& context, BlockState& block);

  void execute(const Op& op, const ActiveThreads& active);
  void print(const Op& op, const ActiveThreads& active);

  // For each array, the stores that took themselves for the first to their element. Two cores can both think so,
  // which shows when these outnumber the written elements.
  const std::vector<uint64_t>& firstStores() const { return firstStores_; }

 private:
  bool executeTogether(const Op& op, const SitePlan& site, const ActiveThreads& active);
  bool isComplete(int array);
  void executeShared(const Op& op, const SitePlan& site, const ActiveThreads& active);
  void executeOne(const Op& op, const SitePlan& site, uint32_t thread, void* results);
  uint8_t* placeFor(const Op& op, const SitePlan& site, uint32_t thread, uint64_t value);
  uint8_t* localOf(uint32_t thread) { return block_.local.data() + size_t{thread} * 2 * run_.localBytes; }

  const Plan& plan_;
  const RunState& run_;
  BlockState& block_;
  std::vector<uint32_t> offsets_;
  std::vector<uint64_t> firstStores_;
};

}  // namespace gridlens::cpu
