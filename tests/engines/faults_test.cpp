// Faulty kernels are recorded exactly, and harm nothing.

#include <thread>

#include "engines/every_engine.hpp"

namespace gridlens::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// The body starts on line 3. Two blocks of 64 threads; `in` and `out` hold 100 ints.
std::string faulty(std::string_view body) {
  return fmt::format(
      "__global__ void k(const int* in, int* out) {{\nint t = threadIdx.x, i = blockIdx.x * blockDim.x + t;\n{}\n}}\n"
      "/* gridlens\ninput in[100] = ramp\noutput out[100]\nblock 64\n*/",
      body);
}

TEST_P(EveryEngine, OutOfBoundsIsRecordedAndNotPerformed) {
  const Trace trace = run(faulty("int v = in[i - 3];\nout[i] = v;"));
  EXPECT_EQ(valuesOf<int>(trace, "out"), table(100, [](int i) { return std::max(i - 3, 0); }));
  EXPECT_EQ(arrayNamed(trace, "in").readOutside.size(), 3U + 25U);
  EXPECT_EQ(arrayNamed(trace, "in").readOutside.first(), -3);
  EXPECT_EQ(arrayNamed(trace, "out").writtenOutside.size(), 28U);
  ASSERT_EQ(trace.faults.size(), 2U);
  EXPECT_EQ(trace.faults[1], (Fault{FaultKind::OutOfBounds, trace.faults[1].site, 1, 28, 100, 127, 100, 400, 508}));
  EXPECT_THAT(linesOf(trace, FaultKind::OutOfBounds), ElementsAre(3, 4));
  EXPECT_EQ(trace.threads->at<uint8_t>(0), kThreadWrote | kThreadReadOutside);
  EXPECT_EQ(trace.threads->at<uint8_t>(101), kThreadWroteOutside);
}

TEST_P(EveryEngine, FarSharedAndLocalAccessesAreChargedToTheirArrays) {
  const Trace trace =
      run(faulty("__shared__ int s[64], u[64]; s[t] = u[t] = t; __syncthreads(); int a[4] = {}, b[4] = {};\n"
                 "if (i < 100) out[i] = s[threadIdx.x - 1] + u[t] + a[t % 5] + b[t % 4];"));
  EXPECT_EQ(arrayNamed(trace, "s").readOutside.first(), 0xffffffffLL);
  EXPECT_EQ(arrayNamed(trace, "a").readOutside.first(), 4);
  EXPECT_EQ(trace.faults.size(), 2U);
}

TEST_P(EveryEngine, BadPointers) {
  const Trace trace =
      run(faulty("if (i == 5) *(int*)((char*)out + 2) = 1;\nif (i == 6) { int* p = t > 9 ? out : nullptr; p[1] = 1; }\n"
                 "if (i == 7) out[0] = ((const int2*)(in + 1))[t].x + *(const long long*)(in + 1);\n"
                 "if (i == 8) { int2 v = *(const int2*)(in + 3); out[1] = v.x + v.y; }\n"
                 "if (i == 9) { const int* p = in + t; out[2] = p[0] + p[1]; }"));
  EXPECT_THAT(linesOf(trace, FaultKind::Misaligned), ElementsAre(3, 5, 6));
  EXPECT_THAT(linesOf(trace, FaultKind::InvalidPointer), ElementsAre(4));
}

TEST_P(EveryEngine, SecondWritersAreFound) {
  const Trace trace = run(faulty("out[i % 50] = i < 110 ? 7 : i;"));
  const ArrayTrace& out = arrayNamed(trace, "out");
  EXPECT_EQ(out.written, 50U);
  EXPECT_EQ(out.multipleWriters, 50U);
  EXPECT_EQ(out.raced.size(), 18U);
  EXPECT_EQ(out.racedAlike.size(), 32U);
  EXPECT_EQ(out.lowestWriter(27), 27U);
  EXPECT_EQ(out.highestWriter(27), 127U);
  EXPECT_EQ(out.writes->at<uint32_t>(28), 2U);
  EXPECT_FALSE(out.read);
}

TEST_P(EveryEngine, BarriersOrderWarpsButNotBlocks) {
  const Trace trace =
      run(faulty("if (i < 64) out[t] = 1; __syncthreads();\nif (i < 64) out[63 - t] += 1; if (i == 64) out[5] = 0;"));
  EXPECT_EQ(arrayNamed(trace, "out").raced.size(), 1U);
  EXPECT_EQ(arrayNamed(trace, "out").raced.first(), 5);
  EXPECT_TRUE(arrayNamed(trace, "out").read);
}

TEST_P(EveryEngine, SyncwarpOrdersLanesButNotWarps) {
  const auto raced = [&](std::string_view between, int partner) {
    const Trace trace = run(
        faulty(fmt::format("__shared__ int s[64]; s[t] = t; {} if (i < 100) out[i] = s[t ^ {}];", between, partner)));
    EXPECT_THAT(linesOf(trace, FaultKind::UninitializedRead), IsEmpty());
    return arrayNamed(trace, "s").raced.size();
  };
  EXPECT_EQ(raced("", 1), 64U);
  EXPECT_EQ(raced("__syncwarp();", 1), 0U);
  EXPECT_EQ(raced("__syncwarp();", 32), 64U);
  EXPECT_EQ(raced("if (t < 32) __syncwarp(); __syncthreads();", 32), 0U);
}

TEST_P(EveryEngine, ASkippedBarrierShowsItsRace) {
  Launch launch =
      launchOf(faulty("__shared__ int s[64]; s[t] = t;\n__syncthreads();\nif (i < 100) out[i] = s[63 - t];"));
  EXPECT_THAT(run(launch).faults, IsEmpty());
  launch.skippedBarrierLines = {4};
  EXPECT_EQ(arrayNamed(run(launch), "s").raced.size(), 64U);
}

TEST_P(EveryEngine, ReadsOfWhatWasNeverSet) {
  const Trace trace = run(
      faulty("__shared__ int s[64]; if (t < 60) s[t] = t; __syncthreads(); int a[2], sum, set; a[t % 2] = set = 1;\n"
             "int v = s[t];\nv += a[t / 32];\nif (t > 2) sum = 0;\nv += sum + set;\nif (i < 10) out[i] += v;\nif (i == "
             "20) atomicAdd(out + 20, 1);"));
  EXPECT_THAT(linesOf(trace, FaultKind::UninitializedRead), ElementsAre(4, 5, 7, 8, 9));
  EXPECT_EQ(arrayNamed(trace, "s").readUninitialised.size(), 4U);
  EXPECT_EQ(arrayNamed(trace, "out").readUninitialised.size(), 11U);
}

TEST_P(EveryEngine, DivergentBarriersDoNotHang) {
  const Trace trace = run(faulty(
      "for (int d = 32; d > 0; d /= 2) if (t < d)\n__syncthreads();\n__syncthreads();\nif (i < 100) out[i] = 1;"));
  EXPECT_THAT(linesOf(trace, FaultKind::BarrierDivergence), ElementsAre(4, 5));
  EXPECT_EQ(arrayNamed(trace, "out").written, 100U);
  EXPECT_THAT(run(faulty("if (i >= 100) return; __syncthreads(); out[i] = 1; __syncthreads();")).faults, IsEmpty());
}

TEST_P(EveryEngine, ShufflesWhoseLanesNeverComeDoNotHang) {
  const Trace trace =
      run(faulty("int v = t; if (t < 10)\nv = __shfl_sync(~0u, v, 3);\n__syncthreads(); if (i < 100) out[i] = v;"));
  EXPECT_THAT(linesOf(trace, FaultKind::BarrierDivergence), ElementsAre(4));
  EXPECT_EQ(valuesOf<int>(trace, "out")[64 + 9], 3);
  EXPECT_THAT(run(faulty("if (t >= 10) return; out[i] = __shfl_sync(~0u, t, 3);")).faults, IsEmpty());
}

TEST_P(EveryEngine, AssertionsEndTheirThread) {
  const Trace trace = run("#include <assert.h>\n" + faulty("assert(i < 90);\nif (i == 3) __trap();\nout[i] = 1;"));
  EXPECT_THAT(linesOf(trace, FaultKind::Assertion), ElementsAre(4, 5));
  EXPECT_EQ(arrayNamed(trace, "out").written, 89U);
}

TEST_P(EveryEngine, AnEndlessLoopIsStoppedAndTheNextLaunchWorks) {
  source::Settings settings;
  settings.loopBudget = GetParam() == "gpu" ? kDefaultLoopBudget : 1 << 16;
  const Trace trace = run(
      faulty(
          "int s = 0; for (unsigned j = 5; j >= 0; --j) {\nfor (int m = 0; m < 9; ++m)\ns += in[m];\n}\nout[0] = s;"),
      settings);
  EXPECT_TRUE(trace.stopped);
  EXPECT_THAT(linesOf(trace, FaultKind::EndlessLoop), ElementsAre(3));
  EXPECT_EQ(arrayNamed(run(faulty("if (i < 100) out[i] = 1;")), "out").written, 100U);
}

TEST_P(EveryEngine, ALongRunCanBeCancelled) {
  if (GetParam() == "emulated") GTEST_SKIP() << "the emulated device takes no flag while it runs";
  Launch launch = launchOf(faulty("while (in[t] >= 0) {}"));
  launch.loopBudget = uint64_t{1} << 50;
  std::stop_source stop;
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(400));
    stop.request_stop();
  });
  EXPECT_THROW(run(launch, {.stop = stop.get_token()}), Cancelled);
}

TEST_P(EveryEngine, WatchesAndReadCounts) {
  const Launch launch = launchOf(faulty("out[i % 101] = in[t % 10];"));
  const Trace trace = run(launch, {.countReads = true, .watches = {{1, 3}, {1, 100}}});
  EXPECT_EQ(trace.arrays[0].reads->at<uint32_t>(3), 14U);
  EXPECT_EQ(trace.arrays[0].reads->at<uint32_t>(4), 12U);
  ASSERT_EQ(trace.watched.size(), 3U);
  EXPECT_EQ(trace.watched[1].thread, 104U);
  EXPECT_EQ(trace.watched[2].value, 6U);
  ASSERT_EQ(trace.watchSummaries.size(), 2U);
  EXPECT_EQ(trace.watchSummaries[0].highestThread, 104U);
}

TEST_P(EveryEngine, AWatchChangesNothingElse) {
  const Trace trace = run(launchOf(faulty("if (i < 100) out[i] = in[i];")), {.watches = {{0, 3}}});
  EXPECT_THAT(trace.faults, IsEmpty());
  EXPECT_EQ(valuesOf<int>(trace, "out"), table(100, [](int i) { return i; }));
}

TEST_P(EveryEngine, ScatteredFaultsAreAllCounted) {
  const Trace trace = run(faulty("for (int j = 0; j < 80; ++j) out[100 + (i * 80 + j) * 40] = 1;"));
  EXPECT_EQ(arrayNamed(trace, "out").writtenOutside.size(), 128U * 80U);
  EXPECT_FALSE(trace.setsIncomplete);
}

TEST_P(EveryEngine, AnImpossibleLaunchRunsNothing) {
  Launch launch = launchOf(faulty("out[i] = 1;"));
  launch.block = {32, 32, 2};
  const Trace trace = run(launch);
  EXPECT_THAT(trace.rejections, ElementsAre("32 × 32 × 2 = 2048 threads; a block holds 1024"));
  EXPECT_EQ(arrayNamed(trace, "out").written, 0U);
  launch.block = {1024};
  launch.grid = {1 << 21};
  EXPECT_THAT([&] { run(launch); }, testing::ThrowsMessage<Error>(testing::HasSubstr("limit of 1073741824 threads")));
}

}  // namespace
}  // namespace gridlens::test
