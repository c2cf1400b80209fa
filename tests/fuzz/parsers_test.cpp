// Damaged text is read or refused with an Error, and nothing else happens. GRIDLENS_FUZZ_ROUNDS asks for a longer run;
// the `sanitize` preset builds this with ASan and UBSan.

#include <gtest/gtest.h>

#include <cstdlib>
#include <random>

#include "base/error.hpp"
#include "source/compiler.hpp"
#include "source/kernel_file.hpp"

namespace gridlens {
namespace {

constexpr std::string_view kRichKernel = R"(#include <assert.h>
struct M { int width; float* cells; };
struct A { __device__ virtual int f(int x) { return x; } };
__constant__ float weights[3] = {1, 2, 3};
__device__ float* table[1] = {weights};
__global__ void k(M m, float2* out, int n) {
  __shared__ float s[4][5];
  A a; A* p = &a; int local[3]; float sum;
  for (int i = 0; i < n; ++i) { local[i] = p->f(i); sum += s[i][n] * m.cells[i] * table[0][i]; __syncthreads(); }
  switch (n) { case 1: sum = __shfl_sync(~0u, sum, 1); break; case 2: atomicAdd(m.cells, __syncthreads_or(n)); }
  assert(n); printf("%d", local[1]);
  out[n] = make_float2(sum, __double2hiint(sum));
})";

int rounds(int usual) {
  const char* asked = std::getenv("GRIDLENS_FUZZ_ROUNDS");
  return asked != nullptr ? std::stoi(asked) : usual;
}

// Drops, repeats or swaps a few words or lines, or puts in an awkward one.
std::string damaged(std::string text, size_t within, std::mt19937& random) {
  constexpr std::array kAwkward{"0",
                                "-1",
                                "4294967295",
                                "9223372036854775807",
                                "-9223372036854775808",
                                "{",
                                "}",
                                "[",
                                "(",
                                "_",
                                ",",
                                ";",
                                "\"",
                                "\n",
                                "\xff",
                                "%SP",
                                "%tid.x"};
  for (auto edits = 1 + random() % 3; edits > 0; --edits) {
    const char* stops = std::array{"\n", " \t\n,;[]", " \t\n,;[].+"}[random() % 3];
    const auto piece = [&] {
      const size_t begin = std::min(text.find_first_of(stops, random() % within), text.size() - 1) + 1;
      return std::pair(begin, std::min(text.find_first_of(stops, begin), text.size()) - begin);
    };
    const auto [at, length] = piece();
    const auto [other, otherLength] = piece();
    const std::array<std::string, 4> choices{"", text.substr(other, otherLength), text.substr(other, otherLength),
                                             kAwkward[random() % kAwkward.size()]};
    text.replace(at, length, choices[random() % choices.size()]);
  }
  return text;
}

template <class Read>
void fuzz(int count, Read read) {
  std::mt19937 random(11);
  int refused = 0;
  for (int round = 0; round < count; ++round) {
    try {
      read(random);
    } catch (const Error& error) {
      ASSERT_STRNE(error.what(), "");
      ++refused;
    }
  }
  EXPECT_GT(refused, count / 20);
  EXPECT_LT(refused, count - count / 20);
}

TEST(Fuzz, Ptx) {
  const std::string ptx = source::compile(kRichKernel, "rich.cu");
  const std::string symbol = ptx::kernelsOf(*ptx::parseModule(ptx)).at(0).symbol;
  ASSERT_EQ(ptx::loadKernel(*ptx::parseModule(ptx), symbol)->parameters.size(), 3U);
  fuzz(rounds(400), [&](std::mt19937& random) {
    const size_t within = random() % 4 == 0 ? ptx.size() : ptx.find(".section");
    ptx::loadKernel(*ptx::parseModule(damaged(ptx, within, random)), symbol);
  });
}

TEST(Fuzz, NonsenseInInlineAssemblyIsRefused) {
  for (const char* nonsense : {"label;", "note;", "fault;", "print;", "arg.b32;", "bra {};", "bra 3;",
                               "bar.red.popc.u32 _;", "add.s32 1, 2, 3;"}) {
    const std::string ptx =
        source::compile(fmt::format(R"(extern "C" __global__ void k() {{ asm volatile("{}"); }})", nonsense), "asm.cu");
    EXPECT_THROW(ptx::loadKernel(*ptx::parseModule(ptx), "k"), Error) << nonsense;
  }
}

TEST(Fuzz, Headers) {
  fuzz(rounds(2000), [](std::mt19937& random) {
    const std::string& text = source::lessons()[random() % source::lessons().size()]->text;
    source::kernelFileFromText(damaged(text, text.find("*/"), random), "damaged.cu");
  });
}

}  // namespace
}  // namespace gridlens
