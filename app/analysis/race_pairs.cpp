#include "analysis/race_pairs.hpp"

#include <algorithm>
#include <tuple>

#include "model/race_rule.hpp"

namespace gridlens::analysis {
namespace {

using ptx::SiteKind;

Moment momentOf(const WatchedAccess& access) { return {access.thread, access.time, access.epoch}; }

class PairFinder {
 public:
  PairFinder(const Evidence& evidence, int array, const ElementSet& elements)
      : evidence_(evidence), array_(array), perBlock_(static_cast<uint32_t>(evidence.launch.block.count())) {
    for (const int64_t element : spreadOver(elements, kMaxWatches)) watches_.push_back({array, element});
  }

  std::vector<RacePair> find() {
    if (evidence_.array(array_).space == ptx::Space::Shared)
      searchShared();
    else
      searchGlobal();
    std::vector<RacePair> pairs;
    pairs.reserve(pairs_.size());
    for (const auto& [sites, pair] : pairs_) pairs.push_back(pair);
    std::ranges::stable_sort(pairs, {}, &RacePair::element);
    return pairs;
  }

 private:
  void searchShared() {
    const auto faults = evidence_.faultsOf(FaultKind::Race);
    const uint32_t block = faults.contains(array_) ? faults.at(array_).front().lowestThread / perBlock_ : 0;
    searchBlock(watchedRun(block), block);
  }

  // The summaries show races between blocks. The first element that has none names a block to look into.
  void searchGlobal() {
    const Trace trace = watchedRun(std::nullopt);
    std::optional<uint32_t> block;
    for (int watch = 0; watch < std::ssize(watches_); ++watch) {
      const auto writer = std::ranges::find_if(summaries_, [&](const WatchSummary& summary) {
        return summary.watch == watch && evidence_.stores(summary.site);
      });
      if (!searchAcrossBlocks(watch) && !block && writer != summaries_.end()) block = writer->lowestThread / perBlock_;
    }
    if (!block) return;
    if (trace.watched.size() < kMaxWatchedAccesses)
      searchBlock(trace, *block);
    else
      searchBlock(watchedRun(block), *block);
  }

  Trace watchedRun(std::optional<uint32_t> block) {
    Trace trace = evidence_.context.rerun(watches_, block);
    summaries_ = trace.watchSummaries;
    for (const WatchedAccess& access : trace.watched) offsets_.try_emplace({access.watch, access.site}, access.offset);
    return trace;
  }

  bool conflict(int writer, int other) const {
    return evidence_.stores(writer) &&
           (evidence_.site(writer).kind != SiteKind::Atomic || evidence_.site(other).kind != SiteKind::Atomic);
  }

  bool overlap(int site, int64_t offset, int otherSite, int64_t otherOffset) const {
    return offset < otherOffset + evidence_.site(otherSite).bytes && otherOffset < offset + evidence_.site(site).bytes;
  }

  // Two sites may use different fields of one element.
  bool overlap(const WatchSummary& one, const WatchSummary& other) const {
    const auto first = offsets_.find({one.watch, one.site});
    const auto second = offsets_.find({other.watch, other.site});
    return first == offsets_.end() || second == offsets_.end() ||
           overlap(one.site, first->second, other.site, second->second);
  }

  bool searchAcrossBlocks(int watch) {
    bool found = false;
    for (const WatchSummary& writer : summaries_)
      for (const WatchSummary& other : summaries_) {
        if (writer.watch != watch || other.watch != watch || !conflict(writer.site, other.site) ||
            !overlap(writer, other))
          continue;
        for (const auto& [one, two] :
             {std::pair(writer.lowestThread, other.highestThread), std::pair(writer.highestThread, other.lowestThread)})
          if (one / perBlock_ != two / perBlock_) {
            add(watch, {writer.site, one}, {other.site, two});
            found = true;
          }
      }
    return found;
  }

  // Of each site at each time between two barriers, the first and last thread stand for all.
  void searchBlock(const Trace& trace, uint32_t block) {
    constexpr size_t kMostPerEpoch = 256;
    std::map<std::tuple<int, uint32_t, uint32_t, int, int64_t>, std::vector<WatchedAccess>> ends;
    for (const WatchedAccess& access : trace.watched) {
      if (access.thread / perBlock_ != block) continue;
      auto& kept = ends[{access.watch, access.epoch, access.time, access.site, access.offset}];
      if (kept.size() == 2) kept.pop_back();
      kept.push_back(access);
    }
    std::map<std::pair<int, uint32_t>, std::vector<WatchedAccess>> epochs;
    for (const auto& [key, kept] : ends) {
      auto& accesses = epochs[{kept.front().watch, kept.front().epoch}];
      if (accesses.size() < kMostPerEpoch) accesses.insert(accesses.end(), kept.begin(), kept.end());
    }
    for (const auto& [key, accesses] : epochs)
      for (const WatchedAccess& writer : accesses)
        for (const WatchedAccess& other : accesses)
          if (conflict(writer.site, other.site) && overlap(writer.site, writer.offset, other.site, other.offset) &&
              unordered(momentOf(writer), momentOf(other), perBlock_))
            add(writer.watch, {writer.site, writer.thread}, {other.site, other.thread});
  }

  bool updates(int watch, int store) const {
    const auto stored = std::ranges::find_if(
        summaries_, [&](const WatchSummary& summary) { return summary.watch == watch && summary.site == store; });
    return std::ranges::any_of(summaries_, [&](const WatchSummary& load) {
      return load.watch == watch && !evidence_.stores(load.site) && load.site < store &&
             load.lowestThread == stored->lowestThread && load.highestThread == stored->highestThread;
    });
  }

  void add(int watch, RacePair::Side writer, RacePair::Side other) {
    const std::pair<int, int> sites = std::minmax(writer.site, other.site);
    if (pairs_.contains(sites)) return;
    pairs_[sites] = {watches_[watch].element, writer, other, writer.thread / perBlock_ != other.thread / perBlock_,
                     evidence_.stores(other.site) && updates(watch, writer.site)};
  }

  const Evidence& evidence_;
  int array_;
  uint32_t perBlock_;
  std::vector<Watch> watches_;
  std::vector<WatchSummary> summaries_;
  std::map<std::pair<int, int>, int64_t> offsets_;  // By watch and site.
  std::map<std::pair<int, int>, RacePair> pairs_;   // By their two sites.
};

}  // namespace

std::vector<RacePair> findRacePairs(const Evidence& evidence, int array, const ElementSet& elements) {
  return evidence.context.rerun ? PairFinder(evidence, array, elements).find() : std::vector<RacePair>{};
}

}  // namespace gridlens::analysis
