#include "ptx/debug_info.hpp"

#include <gmock/gmock.h>

#include <random>

#include "source/compiler.hpp"

namespace gridlens::ptx {
namespace {

using testing::ElementsAre;

const std::string& samplePtx() {
  static const std::string ptx = source::compile(R"(
    struct Base { int width; const float* cells; };
    struct Node : Base { Node* next; float2 corners[2]; int bits : 3; union { int i; float f; }; };
    struct Huge { char bytes[1 << 24]; double last; };
    typedef struct { short a; } Small;
    namespace ns { __constant__ float weights[3][4]; }
    __device__ __forceinline__ int twice(int a) { int doubled = a * 2; return doubled; }
    template <class T> __global__ void kernel(const T* __restrict__ in, Node node, Huge* huge, Small* small, size_t n) {
      __shared__ T tile[4][5];
      extern __shared__ int dynamic[];
      float local[3];
      float sum = 0;
      for (int j = 0; j < n; ++j) local[j] = sum += in[j];
      tile[n][0] = local[n] + ns::weights[0][n] + twice(dynamic[0]) + node.width + huge->last;
    }
    template __global__ void kernel<float>(const float*, Node, Huge*, Small*, size_t);
  )",
                                                 "sample.cu");
  return ptx;
}

DebugVariable named(const std::string& name) {
  static const DebugInfo info = readDebugInfo(samplePtx());
  for (const auto* variables : {&info.functions.at(0).variables, &info.globals})
    for (const DebugVariable& variable : *variables)
      if (variable.name == name) return variable;
  fail("no variable {}", name);
}

std::vector<std::string> partsOf(const DataType& type) {
  std::vector<std::string> parts;
  parts.reserve(type.parts.size());
  for (const Part& part : type.parts)
    parts.push_back(fmt::format("{} {} {}", part.name, part.offset, nameOf(part.type)));
  return parts;
}

TEST(DebugInfo, NamesFunctionsAndPutsParametersFirst) {
  const DebugFunction function = readDebugInfo(samplePtx()).functions.at(0);
  EXPECT_EQ(function.name, "kernel<float>");
  EXPECT_THAT(samplePtx(), testing::HasSubstr(".entry " + function.symbol));
  std::vector<std::string> parameters;
  for (const DebugVariable& variable : function.variables)
    if (variable.isParameter) parameters.push_back(variable.type.name + " " + variable.name);
  EXPECT_THAT(parameters, ElementsAre("const float * in", "Node node", "Huge * huge", "Small * small", "size_t n"));
}

TEST(DebugInfo, FlattensStructs) {
  const DataType node = named("node").type;
  EXPECT_THAT(partsOf(node),
              ElementsAre(".width 0 s32", ".cells 8 u64", ".next 16 u64", ".corners[0].x 24 f32",
                          ".corners[0].y 28 f32", ".corners[1].x 32 f32", ".corners[1].y 36 f32", ".i 44 s32"));
  EXPECT_TRUE(node.parts[1].pointsToConst);
  EXPECT_EQ(partsOf(*node.parts[2].pointee), partsOf(node));
}

TEST(DebugInfo, KeepsWhatFollowsAHugeArray) {
  const DataType huge = *named("huge").type.parts.at(0).pointee;
  EXPECT_EQ(huge.bytes, (1U << 24) + 8);
  EXPECT_LT(huge.parts.size(), 2000U);
  EXPECT_EQ(partsOf(huge).back(), ".last 16777216 f64");
}

TEST(DebugInfo, GivesArraysTheirExtentsAndSymbols) {
  EXPECT_THAT(named("tile").extents, ElementsAre(4, 5));
  EXPECT_THAT(named("dynamic").extents, ElementsAre(0));
  EXPECT_THAT(named("weights").extents, ElementsAre(3, 4));
  EXPECT_EQ(named("weights").symbol, "_ZN2ns7weightsE");
  EXPECT_EQ(named("local").symbol, "__local_depot0");
  EXPECT_EQ(named("local").type.name, "float");
}

TEST(DebugInfo, FindsRegisters) {
  const DebugVariable sum = named("sum");
  ASSERT_GT(sum.registers.size(), 1U);
  EXPECT_THAT(sum.registers[0].label, testing::StartsWith("$L__tmp"));
  EXPECT_THAT(sum.registers[0].reg, testing::StartsWith("%f"));
  EXPECT_EQ(sum.line, 12);
  EXPECT_THAT(named("doubled").registers.at(0).reg, testing::StartsWith("%r"));
  EXPECT_FALSE(named("a").isParameter);
}

TEST(DebugInfo, IsEmptyWithoutSections) { EXPECT_TRUE(readDebugInfo(".version 9.0\n").functions.empty()); }

TEST(DebugInfo, DamageGivesAnErrorOrAResult) {
  std::mt19937 random(1);
  const std::string sections = samplePtx().substr(samplePtx().find(".section"));
  int refused = 0;
  for (int round = 0; round < 300; ++round) {
    std::string text = sections;
    for (int change = 0; change < 3; ++change)
      if (const size_t at = text.find_first_of("0123456789", random() % text.size()); at != text.npos)
        text[at] = static_cast<char>('0' + random() % 10);
    try {
      readDebugInfo(text);
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace gridlens::ptx
