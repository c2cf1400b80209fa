// Threads that work together: races, barriers and shared memory.

#include "analysis/trials.hpp"
#include "pipeline/inspect.hpp"

namespace gridlens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;
using enum FindingKind;

const Case kFlip{R"(
__global__ void flip(const int* in, int* out) {
  __shared__ int stage[128];
  int t = threadIdx.x, base = blockIdx.x * 128;
  stage[t] = in[base + t];
  __syncthreads();
  out[base + t] = stage[127 - t];
})",
                 {2},
                 {128},
                 "in=256:ramp out=256:none"};

const Case kRounds{R"(
__global__ void rounds(const int* in, int* out) {
  __shared__ int tile[64];
  int t = threadIdx.x, sum = 0;
  for (int round = 0; round < 4; ++round) {
    tile[t] = in[round * 64 + t];
    __syncthreads();
    for (int k = 0; k < 64; ++k) {
      sum += tile[k];
    }
    __syncthreads();
  }
  out[t] = sum;
})",
                   {1},
                   {64},
                   "in=256:ramp out=64:none"};

const Case kSum{R"(
__global__ void sum(const int* in, int* total, int n) {
  __shared__ int part[64];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int span = 32; span > 0; span /= 2) {
    if (t < span) {
      part[t] += part[t + span];
    }
    __syncthreads();
  }
  __syncthreads();
  if (t == 0) atomicAdd(total, part[0]);
})",
                {4},
                {64},
                "n=200 in=200:ramp total=1:0"};

const Case kHistogram{R"(
__global__ void histogram(const int* in, int* counts, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&counts[in[i] % 16], 1);
})",
                      {4},
                      {256},
                      "n=1024 in=1024:ramp counts=16:0"};

TEST_P(Findings, MissingBarrier) {
  expectClean(kFlip);
  check(kFlip.with("  __syncthreads();\n", ""));
  EXPECT_THAT(kinds(), ElementsAre("error race"));
  const Finding& race = only(Race);
  EXPECT_EQ(race.space, ptx::Space::Shared);
  EXPECT_EQ(race.elements.size(), 128);
  EXPECT_THAT(race.lines, ElementsAre(6, 5));
  EXPECT_THAT(race.explanation,
              HasSubstr("stage[0] is written on line 5 by thread 0 of block 0 and read on line 6 by thread 127"));
  EXPECT_THAT(race.explanation, HasSubstr("missing after line 5 and before line 6"));
  EXPECT_THAT(report.undefinedArrays, ElementsAre(1));
  EXPECT_EQ(fix().value().file->text, kFlip.text);
}

TEST_P(Findings, MissingBarrierBeforeReuse) {
  expectClean(kRounds);
  const Case second = kRounds.with("    }\n    __syncthreads();\n", "    }\n");
  check(second);
  EXPECT_EQ(only(Race).elements.size(), 64);
  EXPECT_EQ(only(Race).cause, Cause::MissingBarrierBeforeReuse);
  EXPECT_THAT(only(Race).explanation, HasSubstr("after line 9 and before the next round reaches line 6"));
  EXPECT_EQ(fix().value().file->text, kRounds.text);

  check(second.with("    __syncthreads();\n", ""));
  EXPECT_EQ(fix().value().file->text, kRounds.text);
}

TEST_P(Findings, MissingBarrierBetweenRounds) {
  expectClean(kSum);
  check(kSum.with("    }\n    __syncthreads();\n", "    }\n"));
  EXPECT_THAT(kinds(), ElementsAre("error race"));
  EXPECT_EQ(only(Race).elements.size(), 31);
  EXPECT_THAT(only(Race).lines, ElementsAre(9));
  EXPECT_EQ(fix().value().file->text, kSum.text);
}

TEST_P(Findings, SkippedBarrier) {
  source::Settings settings = settingsOf(kFlip);
  settings.skippedBarrierLines = {6};
  check(source::kernelFileFromText(kFlip.text, "case.cu"), settings);
  EXPECT_EQ(only(Race).cause, Cause::SkippedBarrier);
  EXPECT_EQ(fix().value().settings, settingsOf(kFlip));
}

TEST_P(Findings, BarrierInBranch) {
  check(kSum.with("    }\n    __syncthreads();\n", "      __syncthreads();\n    }\n"));
  EXPECT_THAT(only(BarrierDivergence).lines, UnorderedElementsAre(10, 13));
  EXPECT_EQ(report.findings.front().kind, BarrierDivergence);
  EXPECT_EQ(fix().value().file->text, kSum.text);
}

TEST_P(Findings, ShuffleWhoseLanesNeverCome) {
  const Case shuffle{R"(
__global__ void shuffle(int* out) {
  int t = threadIdx.x, v = t;
  if (t < 16) v = __shfl_sync(0xffff, v, 0);
  __syncthreads();
  out[t] = v;
})",
                     {1},
                     {32},
                     "out=32:none"};
  expectClean(shuffle);
  check(shuffle.with("0xffff", "0xffffffff"));
  EXPECT_THAT(report.findings.at(0).lines, testing::Contains(4));
  EXPECT_THAT(kinds(), testing::Each("error barrier-divergence"));
}

TEST_P(Findings, MissingAtomic) {
  expectClean(kHistogram);
  for (const char* update :
       {"counts[in[i] % 16] += 1", "counts[in[i] % 16]++", "counts[in[i] % 16] = counts[in[i] % 16] + 1"}) {
    check(kHistogram.with("atomicAdd(&counts[in[i] % 16], 1)", update));
    EXPECT_THAT(kinds(), ElementsAre("error race"));
    EXPECT_EQ(only(Race).title, "16 elements of counts are updated by several threads at once");
    EXPECT_EQ(only(Race).cause, Cause::MissingAtomic);
    EXPECT_EQ(fix().value().file->text, kHistogram.text);
  }
}

TEST_P(Findings, RaceBetweenBlocksIsNotBlamedOnABarrier) {
  check({R"(
__global__ void shift(int* data) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int next = data[(i + 1) % 96];
  __syncthreads();
  data[i] = next;
})",
         {3},
         {32},
         "data=96:ramp"});
  EXPECT_EQ(only(Race).elements.size(), 3);
  EXPECT_THAT(only(Race).lines, UnorderedElementsAre(4, 6));
  EXPECT_THAT(only(Race).explanation, HasSubstr("Blocks run in any order"));
  EXPECT_EQ(fix(), std::nullopt);
}

TEST_P(Findings, EqualStoresAreAWarning) {
  const Case flag{R"(
__global__ void any(const int* in, int* found) {
  if (in[threadIdx.x] > 60) *found = 1;
})",
                  {1},
                  {64},
                  "in=64:ramp found=1:0"};
  check(flag);
  EXPECT_THAT(kinds(), ElementsAre("warning race"));
  check(flag.with("= 1", "= threadIdx.x"));
  EXPECT_THAT(kinds(), ElementsAre("error race"));
  expectClean(flag.with("60", "62"));
}

TEST_P(Findings, FenceAndFlagMakeANote) {
  const Case lock{R"(
__global__ void locked(int* lock, volatile int* sum) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  *sum += blockIdx.x;
  __threadfence();
  atomicExch(lock, 0);
})",
                  {4},
                  {1},
                  "lock=1:0 sum=1:0"};
  check(lock);
  EXPECT_THAT(kinds(), ElementsAre("note race"));
  EXPECT_THAT(report.undefinedArrays, ElementsAre());
  check(lock.with("  __threadfence();\n", ""));
  EXPECT_THAT(kinds(), ElementsAre("error race"));
}

TEST_P(Findings, DynamicSharedSizeMissing) {
  Case dynamic = kFlip.with("__shared__ int stage[128]", "extern __shared__ int stage[]");
  check(dynamic);
  EXPECT_EQ(only(OutOfBounds).space, ptx::Space::Shared);
  EXPECT_EQ(only(OutOfBounds).elements.size(), 128);
  EXPECT_EQ(only(OutOfBounds).cause, Cause::DynamicSharedSize);
  EXPECT_EQ(fix().value().settings.sharedBytes, 512);
  dynamic.sharedBytes = 128;
  check(dynamic);
  EXPECT_EQ(only(OutOfBounds).cause, Cause::BytesForElements);
  dynamic.sharedBytes = 512;
  expectClean(dynamic);
}

TEST_P(Findings, SharedMemoryPartlyFilled) {
  check(kSum.with("part[t] = i < n ? in[i] : 0;", "if (i < n) part[t] = in[i];"));
  EXPECT_THAT(kinds(), ElementsAre("error uninitialized-read"));
  EXPECT_EQ(only(UninitializedRead).elements.size(), 56);
  EXPECT_EQ(only(UninitializedRead).cause, Cause::SharedPartlyFilled);
  EXPECT_THAT(only(UninitializedRead).explanation, HasSubstr("thread 0 of block 3"));
}

TEST_P(Findings, GuardKeepsThreadsThatWorkTogether) {
  check(kSum.with("i < n ? in[i] : 0", "in[i]"));
  EXPECT_EQ(only(OutOfBounds).elements.size(), 56);
  EXPECT_EQ(fix().value().file->text, kSum.text);
}

TEST_P(Findings, HistoryListsEveryWriter) {
  check(kHistogram);
  const auto history = pipeline::historyOf(cpuPipeline().engine(), run.launch(), {1, 3});
  EXPECT_EQ(history.writeCount, 64);
  EXPECT_EQ(history.readCount, 0);
  ASSERT_EQ(history.writes.size(), 64);
  for (uint32_t index = 0; index < 64; ++index) EXPECT_EQ(history.writes[index].thread, 3 + 16 * index);
}

}  // namespace
}  // namespace gridlens::test
