// Correct kernels give the right values and no fault.

#include <cmath>

#include "engines/every_engine.hpp"

namespace gridlens::test {
namespace {

using testing::IsEmpty;

// One int for each of 80 threads, in blocks of 40. The body sees i and t.
std::string perThread(std::string_view body, std::string_view before = "") {
  return fmt::format(R"(/* gridlens
    input in[80] = ramp
    output out[80]
    block 40
  */
  {}
  __global__ void k(const int* in, int* out) {{ int t = threadIdx.x, i = blockIdx.x * blockDim.x + t; {} }})",
                     before, body);
}

void expectOut(const Trace& trace, int (*of)(int)) {
  EXPECT_THAT(trace.faults, IsEmpty());
  EXPECT_EQ(valuesOf<int>(trace, "out"), table(80, of));
}

TEST_P(EveryEngine, DivergentLoopsAndSwitches) {
  expectOut(run(perThread(R"(int s = 0;
    for (int j = 0; j < i; ++j) { if (j % 3 == 1) continue; if (j > 50) break; s += in[j]; }
    switch (i % 6) { case 0: s += 7; case 1: s *= 2; break; case 2: s = -s; break; case 3: s ^= 9; break; case 4: out[i] = 1; return; }
    out[i] = s;)")),
            [](int i) {
              int s = 0;
              for (int j = 0; j < i && j <= 50; ++j) s += j % 3 == 1 ? 0 : j;
              return std::array{(s + 7) * 2, s * 2, -s, s ^ 9, 1, s}[i % 6];
            });
}

TEST_P(EveryEngine, StructsLocalArraysAndReferences) {
  expectOut(
      run(perThread(
          "View v{3, in}; int a[5]; for (int j = 0; j < 5; ++j) a[j] = v.at(j) + i; P p{1, 2, 3}; bump(p, a[i % 5]); "
          "P q = p; out[i] = q.c + q.s + (int)q.d;",
          "struct View { int step; const int* data; __device__ int at(int j) const { return data[j * step]; } };"
          "struct P { char c; short s; double d; }; __device__ void bump(P& p, int by) { p.s -= by; p.c = -p.c; }")),
      [](int i) { return 4 - (i % 5 * 3 + i); });
}

TEST_P(EveryEngine, RecursionAndVirtualCalls) {
  expectOut(run(perThread("A a; B b; A* p = i % 2 ? &a : &b; out[i] = p->f(i) + sum(i % 9);",
                          "struct A { __device__ virtual int f(int x) { return x; } }; struct B : A { __device__ int "
                          "f(int x) override { return -x; } };"
                          "__device__ int sum(int n) { return n == 0 ? 0 : n + sum(n - 1); }")),
            [](int i) { return (i % 2 != 0 ? i : -i) + i % 9 * (i % 9 + 1) / 2; });
}

TEST_P(EveryEngine, RecursionPastTheLimitIsRefused) {
  EXPECT_THAT(
      [&] {
        run(perThread("out[i] = sum(i + 100);", "__device__ int sum(int n) { return n == 0 ? 0 : n + sum(n - 1); }"));
      },
      testing::ThrowsMessage<Error>(testing::HasSubstr("test.cu:6: the recursion goes deeper")));
}

TEST_P(EveryEngine, ConstantsAndPointersInData) {
  expectOut(run(perThread("out[i] = tables[i % 2][i % 3];",
                          "__constant__ int a[3] = {5, 6, 7}; __device__ int b[3] = {1, 2}; __device__ const int* "
                          "tables[2] = {a, b};")),
            [](int i) { return std::array{5, 6, 7, 1, 2, 0}[i % 2 * 3 + i % 3]; });
}

TEST_P(EveryEngine, SwappedSharedBuffers) {
  expectOut(run(perThread(R"(__shared__ int a[40], b[40]; int *from = a, *to = b; from[t] = in[i]; __syncthreads();
    for (int d = 1; d < 40; d *= 2) { to[t] = from[t] + (t >= d ? from[t - d] : 0); __syncthreads(); int* x = from; from = to; to = x; }
    out[i] = from[t];)")),
            [](int i) { return (i % 40 + 1) * (i / 40 * 40 + i) / 2; });
}

TEST_P(EveryEngine, ShufflesAndVotes) {
  expectOut(
      run(perThread(
          R"(unsigned m = t < 32 ? ~0u : 0xff; int v = __shfl_xor_sync(m, i, 1) + 100 * __shfl_up_sync(m, t, 2, 8);
    if (t % 2) v += __popc(__ballot_sync(m & 0xaaaaaaaa, t % 4 == 1)); else v += __all_sync(m & 0x55555555, t < 32);
    out[i] = v + 10000 * __syncthreads_count(t % 10 == 0) + __syncthreads_and(t < 39) + 2 * __syncthreads_or(t == 39);)")),
      [](int i) {
        const int t = i % 40;
        return (i ^ 1) + 100 * (t % 8 < 2 ? t : t - 2) + (t % 2 != 0 ? (t < 32 ? 8 : 2) : int{t < 32}) + 40002;
      });
}

TEST_P(EveryEngine, CooperativeGroups) {
  expectOut(
      run(perThread(
          R"(auto block = cg::this_thread_block(); auto tile = cg::tiled_partition<8>(block); __shared__ int s[40];
    int v = in[i]; for (int d = 4; d > 0; d /= 2) v += tile.shfl_xor(v, d);
    s[t] = v; tile.sync(); v = s[t ^ 1]; block.sync(); out[i] = v + s[39 - t] * 0 + tile.thread_rank();)",
          "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;")),
      [](int i) { return i / 8 * 64 + 28 + i % 8; });
}

TEST_P(EveryEngine, AtomicsAndALock) {
  const Trace trace = run(R"(/* gridlens
    output n[7] = 0
    output f[1] = 0
    grid 3
    block 70
  */
  __global__ void k(int* n, float* f) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(n, i); atomicMin(n + 1, -i); atomicOr(n + 2, 1 << i % 20); atomicInc((unsigned*)n + 3, 99); atomicDec((unsigned*)n + 6, 99);
    atomicAdd(f, 0.5f);
    while (atomicCAS(n + 4, 0, 1) != 0) {}
    __threadfence(); *(volatile int*)(n + 5) += 2; __threadfence();
    atomicExch(n + 4, 0);
  })");
  EXPECT_THAT(valuesOf<int>(trace, "n"), testing::ElementsAre(209 * 105, -209, 0xfffff, 10, 0, 420, 90));
  EXPECT_EQ(valuesOf<float>(trace, "f")[0], 105.0F);
  EXPECT_EQ(arrayNamed(trace, "n").raced.size(), 1U);  // Only the lock orders n[5].
  EXPECT_EQ(arrayNamed(trace, "f").writes->at<uint32_t>(0), 210U);
  EXPECT_EQ(arrayNamed(trace, "f").highestWriter(0), 209U);
}

TEST_P(EveryEngine, ProductsAreFusedAlike) {
  // x·x − round(x·x) is 0 unless the product is fused with the difference.
  expectOut(run(perThread("float x = 1 + (2 * i + 1) / 8192.0f; out[i] = (x * x - __fmul_rn(x, x)) * 67108864.0f;")),
            [](int i) {
              const float x = 1 + static_cast<float>(2 * i + 1) / 8192;
              return static_cast<int>(std::fma(x, x, -static_cast<float>(static_cast<double>(x) * x)) * 67108864.0F);
            });
}

TEST_P(EveryEngine, PrintsInLockstep) {
  EXPECT_EQ(
      run(perThread(
              R"(if (t < 2) { printf("%d %5.2f %s|", i, i / 4.0, "a%b"); printf("%c%lld %%\n", 'x' + t, -1ll << 40); } out[i] = 0;)"))
          .output,
      "0  0.00 a%b|1  0.25 a%b|x-1099511627776 %\ny-1099511627776 %\n40 10.00 a%b|41 10.25 a%b|x-1099511627776 "
      "%\ny-1099511627776 %\n");
}

TEST_P(EveryEngine, SharedMemoryTooLargeForItsShadows) {
  expectOut(run(perThread("__shared__ char s[48000]; s[t * 1200] = i; __syncthreads(); out[i] = s[(39 - t) * 1200];")),
            [](int i) { return i / 40 * 40 + 39 - i % 40; });
}

TEST_P(EveryEngine, SlicesKeepTheBlocksPlaces) {
  const Trace trace = run(R"(/* gridlens
    output out[210]
    grid 5, 7, 6
    block 1
  */
  __global__ void k(int* out) { int n = 0; for (int z = 0; z < blockIdx.z; ++z) n += gridDim.y;
    out[(n + blockIdx.y) * gridDim.x + blockIdx.x] = 100 * blockIdx.z + 10 * blockIdx.y + blockIdx.x + 1000 * gridDim.z; })");
  EXPECT_EQ(valuesOf<int>(trace, "out"),
            table(210, [](int i) { return 100 * (i / 35) + 10 * (i / 5 % 7) + i % 5 + 6000; }));
  for (uint32_t i = 0; i < 210; ++i) ASSERT_EQ(trace.arrays[0].lowestWriter(i), i);
}

TEST_P(EveryEngine, UnknownInstructionsAreRefusedByNameAndLine) {
  EXPECT_THAT([&] { run(perThread("out[i] = tex1Dfetch<int>((cudaTextureObject_t)in, i);")); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("test.cu:7: gridlens cannot run the instruction tex.")));
}

}  // namespace
}  // namespace gridlens::test
