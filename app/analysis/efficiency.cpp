#include "analysis/efficiency.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/words.hpp"

namespace gridlens::analysis {
namespace {

constexpr uint32_t kPassBytes = kBanks * kBankBytes;

// How many different values `key` takes.
template <class Key>
uint32_t distinct(std::span<const Request::Lane> lanes, Key key) {
  std::array<int64_t, 32> keys;
  const auto end = std::ranges::transform(lanes, keys.begin(), key).out;
  std::sort(keys.begin(), end);
  return static_cast<uint32_t>(std::unique(keys.begin(), end) - keys.begin());
}

void countSectors(Request& request) {
  request.cost = distinct(request.lanes, &Request::Lane::sector);
  request.least = (distinct(request.lanes, &Request::Lane::offset) * request.bytes + kSectorBytes - 1) / kSectorBytes;
}

// Whether every lane asks for the same as the lane whose number differs by this bit, unless that one is idle.
bool goesInPairs(const Request& request, uint32_t bit) {
  return std::ranges::all_of(request.lanes, [&](const Request::Lane& one) {
    const auto partner = std::ranges::find(request.lanes, one.lane ^ bit, &Request::Lane::lane);
    return partner == request.lanes.end() || partner->offset == one.offset;
  });
}

// As measured; see docs/memory-efficiency.md.
uint32_t lanesServedTogether(const Request& request) {
  if (request.bytes <= kBankBytes) return 32;
  const bool paired = request.op == AccessOp::Load && (goesInPairs(request, 1) || goesInPairs(request, 2));
  return kPassBytes / request.bytes * (paired ? 2 : 1);
}

// Gives each lane its pass, from `first` on, and says how many there are.
uint32_t serve(std::span<Request::Lane> lanes, uint32_t unit, uint32_t first) {
  std::array<uint32_t, kBanks> asked{};
  for (auto lane = lanes.begin(); lane != lanes.end(); ++lane) {
    const auto same = std::find_if(lanes.begin(), lane, [&](const Request::Lane& other) {
      return ((other.offset ^ lane->offset) & ~int64_t{unit - 1}) == 0;
    });
    lane->pass = same != lane ? same->pass : first + asked[lane->bank()]++;
  }
  return std::ranges::max(asked);
}

void countPasses(Request& request) {
  const uint32_t together = lanesServedTogether(request);
  for (auto begin = request.lanes.begin(); begin != request.lanes.end(); ++request.least) {
    const auto end = std::find_if(begin, request.lanes.end(),
                                  [&](const auto& other) { return other.lane / together != begin->lane / together; });
    const uint32_t passes = serve({begin, end}, std::max(request.bytes, kBankBytes), request.cost);
    request.cost += passes;
    request.ways = std::max(request.ways, passes);
    begin = end;
  }
}

// Calls `use` with a request for each array that these lanes of one instruction reach, mostly one.
template <class Use>
void forEachRequestIn(std::span<const ReplayAccess> lanes, const ptx::Kernel& kernel, std::span<const ArrayInfo> arrays,
                      Request& request, Use use) {
  const ptx::Site& site = kernel.sites[lanes.front().site];
  if (site.partOffset != 0) return;
  uint32_t done = 0;
  for (const ReplayAccess& first : lanes) {
    if (first.refused || (done >> first.thread % 32 & 1) != 0 || arrays[first.array].space == ptx::Space::Constant)
      continue;
    request = {first.site,
               site.location.line,
               first.array,
               first.op,
               arrays[first.array].space == ptx::Space::Shared,
               first.step,
               first.thread / 32U,
               std::max(site.wholeBytes, site.bytes),
               std::move(request.lanes)};
    request.lanes.clear();
    for (const ReplayAccess& access : lanes) {
      if (access.refused || access.array != first.array) continue;
      request.lanes.push_back({access.thread % 32U, access.element, access.offset});
      done |= 1U << access.thread % 32;
    }
    request.isShared ? countPasses(request) : countSectors(request);
    use(request);
  }
}

}  // namespace

std::vector<Request> requestsOf(const ptx::Kernel& kernel, std::span<const ArrayInfo> arrays,
                                std::span<const ReplayAccess> accesses) {
  std::vector<Request> requests;
  Request request;
  for (auto begin = accesses.begin(); begin != accesses.end();) {
    auto end = std::adjacent_find(begin, accesses.end(), [](const ReplayAccess& a, const ReplayAccess& b) {
      return a.step != b.step || a.site != b.site || a.thread >= b.thread;
    });
    if (end != accesses.end()) ++end;
    forEachRequestIn({begin, end}, kernel, arrays, request, [&](const Request& one) { requests.push_back(one); });
    begin = end;
  }
  return requests;
}

std::string requestText(const Request& request, const ArrayInfo& array) {
  const std::string name = arrayName(array);
  const uint32_t places = distinct(request.lanes, &Request::Lane::offset);
  if (!request.isShared)
    return fmt::format("Warp {} touches {} of {} for {} bytes{}.", request.warp, counted(request.cost, "sector"), name,
                       places * request.bytes,
                       request.cost > request.least ? fmt::format(" that would fit into {}", request.least)
                                                    : ", which is the fewest possible");
  if (request.ways > 1)
    return fmt::format("Warp {} asks one bank for {} different words of {}, so it needs {} passes instead of {}.",
                       request.warp, request.ways, name, request.cost, request.least);
  const bool broadcasts = request.op == AccessOp::Load && places < request.lanes.size();
  return fmt::format("Warp {} has no bank conflict in {}{}.", request.warp, name,
                     broadcasts ? ": lanes that read the same word get it in one broadcast" : "");
}

void AccessTally::add(std::span<const ReplayAccess> lanes) {
  forEachRequestIn(lanes, *kernel_, arrays_, request_, [&](const Request& request) {
    AccessSummary& summary = summaries_[{request.line, request.array, request.op}];
    if (summary.requests++ == 0) summary.buffer = arrays_[request.array].name;
    if (summary.requests == 1 || request.figure() > summary.worst.figure()) summary.worst = request;
    summary.cost += request.cost;
    summary.least += request.least;
  });
}

std::vector<AccessSummary> AccessTally::summaries() const {
  std::vector<AccessSummary> all;
  all.reserve(summaries_.size());
  for (const auto& entry : summaries_) all.push_back(entry.second);
  return all;
}

std::vector<AccessSummary> accessesOf(const Replay& replay, const std::stop_token& stop) {
  AccessTally tally(*replay.launch);
  replay.forEachRequest({0, replay.timeline.end()}, [&](auto lanes) { tally.add(lanes); }, stop);
  return tally.summaries();
}

std::string_view nameOf(AccessOp op) {
  return op == AccessOp::Load ? "load" : (op == AccessOp::Store ? "store" : "atomic");
}

}  // namespace gridlens::analysis
