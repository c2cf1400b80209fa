// Small random kernels against a brute-force oracle of races, bounds, owners and unset reads.

#include <map>
#include <random>
#include <set>

#include "engines/every_engine.hpp"

namespace gridlens::test {
namespace {

constexpr int kElements = 96;
constexpr std::array<const char*, 2> kArrays{"g", "s"};  // Global and initialised; shared.

enum class Deed : uint8_t { Load, StoreSeven, StoreOwn, Atomic, Barrier, SyncWarp };

// if (t % every == 0) …array[(perThread * t + perBlock * b + perRound * r) % modulus + shift]…
struct Statement {
  Deed deed;
  int array, every, perThread, perBlock, perRound, modulus, shift;
};

struct Event {
  Deed deed;
  int block, thread, barriers, syncs;
};

struct RandomKernel {
  std::vector<Statement> statements;
  int rounds = 1;

  explicit RandomKernel(std::mt19937& random)
      : statements(2 + random() % 6), rounds(1 + static_cast<int>(random() % 2)) {
    const auto among = [&](std::initializer_list<int> choices) { return choices.begin()[random() % choices.size()]; };
    for (Statement& one : statements)
      one = {static_cast<Deed>(among({0, 0, 0, 1, 2, 2, 3, 4, 4, 5})),
             among({0, 1}),
             among({1, 1, 2, 7, 33}),
             among({1, 1, 1, 0, 2, 31}),
             among({0, 48, 48}),
             among({0, 1}),
             among({kElements, kElements, 200, 17}),
             among({0, 0, 0, 1, -2})};
  }

  std::string text() const {
    std::string body;
    for (const Statement& one : statements) {
      const std::string cell = fmt::format("{}[({} * t + {} * b + {} * r) % {} + {}]", kArrays[one.array],
                                           one.perThread, one.perBlock, one.perRound, one.modulus, one.shift);
      const std::array deeds{"sum += " + cell, cell + " = 7", cell + " = 100 + b * blockDim.x + t",
                             "atomicAdd(&" + cell + ", 1)"};
      if (one.deed >= Deed::Barrier)
        body += one.deed == Deed::Barrier ? "__syncthreads();\n" : "__syncwarp();\n";
      else
        body += fmt::format("if (t % {} == 0) {};\n", one.every, deeds[static_cast<size_t>(one.deed)]);
    }
    return fmt::format(
        "/* gridlens\noutput g[{0}] = 0\noutput sums[256]\n*/\n__global__ void k(int* g, int* sums) {{ __shared__ int "
        "s[{0}];\n"
        "int t = threadIdx.x, b = blockIdx.x, sum = 0;\nfor (int r = 0; r < {1}; ++r) {{\n{2}}}\nsums[b * blockDim.x + "
        "t] = sum; }}",
        kElements, rounds, body);
  }

  // Each thread's events come in its own order.
  std::map<int, std::vector<Event>> eventsIn(int array, int blocks, int threads) const {
    std::map<int, std::vector<Event>> events;
    for (int i = 0; i < blocks * threads; ++i) {
      Event now{Deed::Load, i / threads, i % threads, 0, 0};
      for (int round = 0; round < rounds; ++round) {
        for (const Statement& one : statements) {
          now.deed = one.deed;
          now.barriers += one.deed == Deed::Barrier ? 1 : 0;
          now.syncs += one.deed == Deed::SyncWarp ? 1 : 0;
          if (one.deed >= Deed::Barrier || one.array != array || now.thread % one.every != 0) continue;
          events[(one.perThread * now.thread + one.perBlock * now.block + one.perRound * round) % one.modulus +
                 one.shift]
              .push_back(now);
        }
      }
    }
    return events;
  }
};

bool isStore(const Event& event) { return event.deed == Deed::StoreSeven || event.deed == Deed::StoreOwn; }

// For `a` listed before `b`, or in another thread.
bool happensBefore(const Event& a, const Event& b, bool listedBefore) {
  if (a.block != b.block) return false;
  if (a.thread == b.thread) return listedBefore;
  return a.barriers < b.barriers || (a.thread / 32 == b.thread / 32 && a.syncs < b.syncs);
}

struct Expected {
  ElementSet raced, alike, unset, readOutside, writtenOutside;
  std::map<int, std::set<uint32_t>> writers;

  void add(int element, const std::vector<Event>& events, bool isShared, int threads) {
    const bool inside = element >= 0 && element < kElements;
    bool races = false, racesAlike = false, readsUnset = false;
    for (const Event& a : events) {
      if (!inside) (a.deed == Deed::Load ? readOutside : writtenOutside).append(element);
      if (inside && a.deed != Deed::Load) writers[element].insert(a.block * threads + a.thread);
      bool isSet = !isShared || isStore(a);
      for (const Event& b : events) {
        isSet = isSet || (isStore(b) && happensBefore(b, a, &b < &a));
        if (&a == &b || (isShared && a.block != b.block) || happensBefore(a, b, &a < &b) ||
            happensBefore(b, a, &b < &a))
          continue;
        if (a.deed == b.deed && !isStore(a)) continue;
        (a.deed == b.deed && a.deed == Deed::StoreSeven ? racesAlike : races) = true;
      }
      readsUnset = readsUnset || !isSet;
    }
    if (inside && (races || racesAlike || readsUnset)) (races ? raced : (racesAlike ? alike : unset)).append(element);
  }
};

TEST_P(EveryEngine, RandomKernelsAgreeWithTheOracle) {
  std::mt19937 random(2027);
  std::array<uint64_t, 5> seen{};
  for (int count = GetParam() == "emulated" ? 10 : 80; count > 0; --count) {
    const RandomKernel kernel(random);
    for (const auto& [blocks, threads] : {std::pair{1U, 33U}, {2U, 48U}}) {
      SCOPED_TRACE(fmt::format("<<<{}, {}>>>\n{}", blocks, threads, kernel.text()));
      const Trace trace = run(kernel.text(), {.block = Dim3{threads}, .grid = Dim3{blocks}});
      for (int array = 0; array < 2; ++array) {
        Expected expected;
        const auto events = kernel.eventsIn(array, static_cast<int>(blocks), static_cast<int>(threads));
        if (events.empty()) continue;
        for (const auto& [element, list] : events) expected.add(element, list, array == 1, static_cast<int>(threads));
        const ArrayTrace& traced = arrayNamed(trace, kArrays[array]);
        ASSERT_EQ(traced.raced, expected.raced);
        ASSERT_EQ(traced.racedAlike, expected.alike);
        ASSERT_EQ(traced.readUninitialised, expected.unset);
        ASSERT_EQ(traced.readOutside, expected.readOutside);
        ASSERT_EQ(traced.writtenOutside, expected.writtenOutside);
        size_t kind = 0;
        for (const ElementSet& set :
             {expected.raced, expected.alike, expected.unset, expected.readOutside, expected.writtenOutside})
          seen[kind++] += set.size();
        if (array == 1) continue;
        ASSERT_EQ(traced.written, expected.writers.size());
        for (const auto& [element, writers] : expected.writers) {
          ASSERT_EQ(traced.lowestWriter(element), *writers.begin());
          ASSERT_EQ(traced.highestWriter(element), *writers.rbegin());
        }
      }
    }
  }
  if (GetParam() != "emulated") {
    EXPECT_THAT(seen, testing::Each(testing::Gt(20)));
  }
}

}  // namespace
}  // namespace gridlens::test
