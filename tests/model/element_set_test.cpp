#include "model/element_set.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace gridlens {
namespace {

ElementSet from(const std::set<int64_t>& elements) {
  ElementSet set;
  for (const int64_t element : elements) set.append(element);
  return set;
}

TEST(ElementSet, BehavesAsASet) {
  std::mt19937 random(3);
  for (int round = 0; round < 50; ++round) {
    std::set<int64_t> a, b;
    for (int i = 0; i < 40; ++i) (i % 2 == 0 ? a : b).insert(static_cast<int64_t>(random() % 200) - 100);
    std::set<int64_t> both = a, rest = a;
    both.insert(b.begin(), b.end());
    std::erase_if(rest, [&](int64_t element) { return b.contains(element); });
    EXPECT_EQ(from(a).with(from(b)), from(both));
    EXPECT_EQ(from(a).without(from(b)), from(rest));
    EXPECT_EQ(from(a).size(), a.size());
    EXPECT_EQ(from(a).first(), *a.begin());
    EXPECT_EQ(from(a).last(), *a.rbegin());
    for (int64_t element = -110; element < 110; ++element) ASSERT_EQ(from(a).contains(element), a.contains(element));
  }
}

}  // namespace
}  // namespace gridlens
