#include "program/host_text.hpp"

#include <gmock/gmock.h>

namespace gridlens::program {
namespace {

TEST(HostText, ReadsALaunch) {
  EXPECT_THAT(configurationOn("f<int><<<dim3(a, 2), b>>>(x, y);"), testing::ElementsAre("dim3(a, 2)", "b"));
  EXPECT_THAT(configurationOn("f<<<grid,"), testing::IsEmpty());
}

TEST(HostText, ReadsAnAllocation) {
  EXPECT_EQ(allocatingCallOn("CHECK(cudaMalloc((void**)&m.cells[i], f(n, 4)));").size, "f(n, 4)");
  EXPECT_EQ(allocatingCallOn("cudaMalloc(reinterpret_cast<void**>(&d_a), n);").pointer, "d_a");
  for (const char* unclear :
       {"cudaMalloc(&a, n); cudaMalloc(&b, n);", "cudaMalloc(into, n);", "cudaMalloc", "cudaMalloc(&"})
    EXPECT_EQ(allocatingCallOn(unclear).pointer, "") << unclear;
}

TEST(HostText, FindsTheDefinitionInScope) {
  const char* text = "#define N 4\nvoid f() { int n = 1; }\nint main() {\n  dim3 grid(2);\n  a.grid = 3;\n  use();\n}";
  EXPECT_EQ(definitionOf("N", text, 6), 1);
  EXPECT_EQ(definitionOf("grid", text, 6), 4);
  EXPECT_EQ(definitionOf("n", text, 6), 0);
}

}  // namespace
}  // namespace gridlens::program
