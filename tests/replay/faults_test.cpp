#include "cpu/engine.hpp"
#include "replay/replays.hpp"

namespace gridlens::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

Launch launchWith(const std::string& body, uint32_t blocks = 1) {
  return launchOf(
      "/* gridlens\ninput in[64] = ramp\noutput out[64] = 0\nblock 64\n*/\n"
      "__global__ void k(const int* in, int* out) {\n__shared__ int s[64];\nint t = threadIdx.x;\n" +
          body + "\n}",
      {.grid = Dim3{blocks}});
}

TEST(Races, AMissingBarrierShowsItsDamage) {
  source::Settings settings = product(8, 24, 24, 24);
  const auto sound = replayOf(lessonLaunch("matmul-tiled", settings));
  EXPECT_EQ(sound->order, WarpOrder::Lockstep);
  EXPECT_FALSE(sound->races);
  for (const int line : {43, 47}) {
    settings.skippedBarrierLines = {line};
    const auto racy = replayOf(lessonLaunch("matmul-tiled", settings));
    EXPECT_NE(racy->order, WarpOrder::Lockstep);
    EXPECT_THAT(racy->notes, Contains(HasSubstr("the damage shows")));
    int wrong = 0;
    for (const GlobalWrite& write : racy->writes)
      wrong +=
          racy->globalValue(write.cell, racy->timeline.end()) != sound->globalValue(write.cell, sound->timeline.end());
    EXPECT_GT(wrong, 16);
    if (line != 43) continue;
    EXPECT_THAT(storyOf(*racy, Grain::Line), Contains(HasSubstr("But nobody has written Bs[4][0] yet.")));
    EXPECT_THAT(storyOf(*racy, Grain::Line), Contains(HasSubstr("But Bs[4][0] still holds its old value")));
  }
}

TEST(Races, TheOrderSuitsTheRace) {
  const auto late = replayOf(launchWith("if (t == 0) s[0] = 7;\nout[t] = s[0];"));
  EXPECT_EQ(late->order, WarpOrder::Falling);
  EXPECT_EQ(resultOf<int>(*late, "out", 40), 0);
  const auto scan = replayOf(
      launchWith("s[t] = 1;\n__syncthreads();\nif (t > 0) s[t] += s[t - 1];\n__syncthreads();\nout[t] = s[t];"));
  EXPECT_TRUE(scan->showsDamage);
  EXPECT_EQ(resultOf<int>(*scan, "out", 32), 3);
}

TEST(Races, PartsOfOneWarpRunAhead) {
  source::Settings settings = product(4, 8, 8, 8);
  const auto sound = replayOf(lessonLaunch("matmul-tiled", settings));
  for (const int line : {43, 47}) {
    settings.skippedBarrierLines = {line};
    const auto racy = replayOf(lessonLaunch("matmul-tiled", settings));
    EXPECT_TRUE(racy->showsDamage);
    EXPECT_THAT(racy->notes.front(), HasSubstr("need not keep in step, and here 8 at a time run"));
    EXPECT_EQ(racy->writes.size(), 16);
    EXPECT_TRUE(std::ranges::any_of(racy->writes, [&](const GlobalWrite& write) {
      return racy->globalValue(write.cell, racy->timeline.end()) !=
             sound->globalValue(write.cell, sound->timeline.end());
    }));
    if (line != 43) continue;
    EXPECT_THAT(storyOf(*racy, Grain::Line), Contains(HasSubstr("But nobody has written Bs[2][0] yet.")));
  }
}

TEST(Races, ASumWithinOneWarpNeedsItsBarrier) {
  const auto sumWith = [](const std::string& barrier) {
    return replayOf(
        launchWith("s[t] = 1;\n__syncthreads();\nfor (int k = 8; k > 0; k >>= 1) {\nif (t < k) s[t] += s[t + k];\n" +
                   barrier + "}\nif (t == 0) out[0] = s[0];"));
  };
  EXPECT_EQ(resultOf<int>(*sumWith("__syncwarp();"), "out", 0), 16);
  const auto racy = sumWith("");
  EXPECT_THAT(racy->notes.front(), HasSubstr("4 at a time run"));
  EXPECT_EQ(resultOf<int>(*racy, "out", 0), 12);
}

TEST(Faults, BadAccessesAreShownAndNotPerformed) {
  const auto replay = replayOf(launchWith("out[t] = in[t + 1];\nif (t == 0) out[-1] = *(int*)8;"));
  EXPECT_EQ(resultOf<int>(*replay, "out", 62), 63);
  EXPECT_EQ(resultOf<int>(*replay, "out", 63), 0);
  EXPECT_EQ(replay->writes.size(), 64);
  EXPECT_THAT(storyOf(*replay, Grain::Line), Contains(HasSubstr("But in[64] lies outside the array.")));
  EXPECT_THAT(storyOf(*replay, Grain::Line), Contains(HasSubstr("The pointer is invalid.")));
}

TEST(Faults, AnEndlessBlockIsCut) {
  const auto replay = replayOf(launchWith("while (in[0] == 0) out[t] += 1;"), 0, {.mostSteps = 5000});
  EXPECT_EQ(replay->timeline.end(), 5000);
  EXPECT_THAT(replay->notes, Contains("The replay stops after 5000 steps, with the block still running at line 9."));
  EXPECT_EQ(replay->stateAt(5000).warps[1].alive, ~0U);
}

TEST(Faults, DivergentBarriersOpen) {
  const auto replay = replayOf(launchWith("if (t < 40)\n__syncthreads();\nelse\n__syncthreads();\nout[t] = 1;"));
  EXPECT_TRUE(replay->timeline.phases[0].divergent);
  EXPECT_EQ(replay->writes.size(), 64);
}

TEST(Faults, WhatCannotRunIsRefused) {
  EXPECT_THROW(replayOf(launchWith("out[t] = 1;"), 1), Error);
  Launch tooLarge = launchWith("out[t] = 1;");
  tooLarge.block = {2048};
  EXPECT_THROW(replayOf(tooLarge), Error);
}

TEST(Replays, AgreeWithTheEngine) {
  for (const char* body :
       {"int v = in[t];\nfor (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d);\nout[t] = v;",
        "if (t % 3 == 0) return;\nout[t] = __syncthreads_count(t > 9) + __popc(__ballot_sync(~0u, t & 1));",
        "int n = 0;\nfor (int v = t + 1; v != 1; ++n) v = v % 2 ? 3 * v + 1 : v / 2;\nout[t] = n;",
        "s[t] = 0;\n__syncthreads();\natomicAdd(&s[t % 5], t);\n__syncthreads();\natomicMax(&out[t / 2], s[t]);",
        "while (atomicCAS(&out[0], 0, 1) != 0);\natomicAdd(&out[1], 1);\natomicExch(&out[0], 0);",
        "int a[8];\nfor (int i = 0; i < 8; ++i) a[i] = i * t;\n((char*)out)[t * 3] = a[t % 8] + 9 * sinf(t);"}) {
    const auto replay = replayOf(launchWith(body));
    const Trace trace = cpu::makeEngine()->run(*replay->launch, {});
    EXPECT_FALSE(replay->cut || replay->races) << body;
    for (uint32_t i = 0; i < 64; ++i)
      ASSERT_EQ(resultOf<int>(*replay, "out", i), trace.arrays[1].values->at<int>(i)) << body;
    EXPECT_THAT(storyOf(*replay, Grain::Phase), testing::Each(testing::EndsWith(".")));
  }
}

TEST(EarlierBlocks, RunFirstOnlyIfTheyMatter) {
  const Launch counting = launchWith("atomicAdd(&out[0], 1);", 100);
  const Launch apart = launchWith("if (t == 0) out[blockIdx.x] += 5;", 64);
  const Trace countingTrace = cpu::makeEngine()->run(counting, {}), apartTrace = cpu::makeEngine()->run(apart, {});
  for (const bool traced : {false, true}) {
    const auto last = replayOf(counting, 99, {.trace = traced ? &countingTrace : nullptr});
    EXPECT_EQ(last->blocksBefore, 99);
    EXPECT_EQ(numberIn<int>(last->globalValue({1, 0}, 0)), 99 * 64);
    EXPECT_EQ(resultOf<int>(*last, "out", 0), 100 * 64);
    EXPECT_EQ(replayOf(apart, 63, {.trace = traced ? &apartTrace : nullptr})->blocksBefore, 0);
  }
}

TEST(EarlierBlocks, CanBeCancelled) {
  std::stop_source stop;
  const cpu::ReplayOptions options{.stop = stop.get_token(), .progress = [&](double) { stop.request_stop(); }};
  EXPECT_THROW(replayOf(launchWith("atomicAdd(&out[0], 1);", 1 << 23), (1 << 23) - 1, options), Cancelled);
}

TEST(Replays, TheLastBlockOfAGibibyte) {
  Launch launch = launchWith("out[blockIdx.x * 64 + t] += t;", 1 << 22);
  launch.buffers[1].bytes = 1 << 30;
  launch.buffers[1].contents = nullptr;
  const auto replay = replayOf(launch, (1 << 22) - 1);
  EXPECT_EQ(replay->blocksBefore, 0);
  EXPECT_EQ(resultOf<int>(*replay, "out", (1 << 28) - 1), 63);
}

}  // namespace
}  // namespace gridlens::test
