#include "model/race_rule.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace gridlens {
namespace {

using shadow::Verdict;
using shadow::Visit;

constexpr uint32_t kThreads = 40;

Verdict byEveryPair(const std::vector<Visit>& visits) {
  Verdict worst = Verdict::Clean;
  for (const Visit& a : visits) {
    for (const Visit& b : visits) {
      if (!unordered(a.at, b.at, kThreads) || (a.use == b.use && a.use != shadow::Write)) continue;
      worst = std::max(worst, a.use == b.use && a.value == b.value ? Verdict::Alike : Verdict::Race);
    }
  }
  return worst;
}

Verdict byShadow(const std::vector<Visit>& visits) {
  Verdict worst = Verdict::Clean;
  uint64_t word = 0;
  for (const Visit& visit : visits) {
    word = shadow::after(word, visit, shadow::formatFor(8, true));
    worst = std::max(worst, shadow::verdictOf(word));
  }
  return worst;
}

// An order that could happen: epochs follow one another in a block, and ticks in a warp.
bool couldHappen(const std::vector<Visit>& visits) {
  for (size_t later = 0; later < visits.size(); ++later) {
    for (size_t earlier = 0; earlier < later; ++earlier) {
      const Visit &a = visits[earlier], &b = visits[later];
      if (a.at.thread / kThreads != b.at.thread / kThreads) continue;
      if (a.at.epoch > b.at.epoch || (a.inBlock / 32 == b.inBlock / 32 && a.at.time > b.at.time)) return false;
    }
  }
  return true;
}

TEST(RaceRule, TheShadowWordAgreesWithEveryPairInAnyOrder) {
  std::mt19937 random(7);
  std::array<int, 3> seen{};
  for (int round = 0; round < 100000; ++round) {
    std::vector<Visit> visits(2 + random() % 4);
    for (Visit& visit : visits) {
      const uint32_t inBlock = std::array{0U, 1U, 1U, 33U}[random() % 4];
      const auto epoch = static_cast<uint32_t>(random() % 3 * 2);
      const Moment at{inBlock + (random() % 8 == 0 ? kThreads : 0), epoch + static_cast<uint32_t>(random() % 2), epoch};
      visit = {at, inBlock, kThreads, static_cast<shadow::Use>(random() % 3), false, random() % 4 == 0 ? 1U : 0U};
    }
    if (!couldHappen(visits)) continue;
    ++seen[static_cast<int>(byEveryPair(visits))];
    ASSERT_EQ(byShadow(visits), byEveryPair(visits)) << "round " << round;
  }
  for (const int count : seen) EXPECT_GT(count, 300);
}

}  // namespace
}  // namespace gridlens
