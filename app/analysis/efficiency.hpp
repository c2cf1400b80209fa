#pragma once

// What a warp's access costs: 32-byte sectors of global memory, or passes through the 32 banks of shared memory.

#include <map>

#include "model/finding.hpp"
#include "model/replay.hpp"

namespace gridlens::analysis {

constexpr uint32_t kSectorBytes = 32;
constexpr uint32_t kBanks = 32;
constexpr uint32_t kBankBytes = 4;

// One load, store or atomic of one warp in one array. The parts of a vector are one request.
struct Request {
  struct Lane {
    uint32_t lane = 0;
    int64_t element = 0;
    int64_t offset = 0;  // In bytes from the array's start.
    uint32_t pass = 0;   // Shared memory: the pass that serves it, from 0.

    int64_t sector() const { return offset / kSectorBytes; }
    uint32_t bank() const { return offset / kBankBytes % kBanks; }  // The first, if it takes several.
  };

  int site = 0;
  int line = 0;
  int array = 0;
  AccessOp op = AccessOp::Load;
  bool isShared = false;
  uint32_t step = 0;
  uint32_t warp = 0;
  uint32_t bytes = 0;       // For each lane.
  std::vector<Lane> lanes;  // Those that take part and stay within bounds.

  uint32_t cost = 0;   // Sectors, or passes.
  uint32_t least = 0;  // What so many bytes would cost at best.
  uint32_t ways = 1;   // Shared memory: the most words of one bank that lanes served together ask for.

  uint32_t figure() const { return isShared ? ways : cost; }
};

// The requests among these accesses, such as those of ReplayEvents, in order. Constant memory has none.
std::vector<Request> requestsOf(const ptx::Kernel& kernel, std::span<const ArrayInfo> arrays,
                                std::span<const ReplayAccess> accesses);

// "Warp 0 touches 32 sectors of out for 128 bytes that would fit into 4."
std::string requestText(const Request& request, const ArrayInfo& array);

// All requests of one line, array and op.
struct AccessSummary {
  std::string buffer;
  Request worst;  // The first with most sectors or ways.
  uint64_t requests = 0;
  uint64_t cost = 0;  // Of them all.
  uint64_t least = 0;
};

// Sums up a block's requests as a RequestVisitor gets them.
class AccessTally {
 public:
  explicit AccessTally(const Launch& launch) : kernel_(launch.kernel), arrays_(arraysOf(launch)) {}

  void add(std::span<const ReplayAccess> lanes);
  std::vector<AccessSummary> summaries() const;  // By line, array and op.

 private:
  std::shared_ptr<const ptx::Kernel> kernel_;
  std::vector<ArrayInfo> arrays_;
  std::map<std::tuple<int, int, AccessOp>, AccessSummary> summaries_;
  Request request_;
};

// It runs the whole Replay again. Throws Cancelled.
std::vector<AccessSummary> accessesOf(const Replay& replay, const std::stop_token& stop = {});

// The notes `uncoalesced` and `bank-conflict`.
std::vector<Finding> efficiencyNotes(const Launch& launch, uint32_t block, std::span<const AccessSummary> accesses);

using gridlens::nameOf;
std::string_view nameOf(AccessOp op);  // "load", "store", "atomic"

}  // namespace gridlens::analysis
