#include <cmath>
#include <set>

#include "source/helpers.hpp"
#include "source/npy.hpp"
#include "source/numbers.hpp"

namespace gridlens::test {
namespace {

using ptx::Type;
using testing::ElementsAre;
using testing::HasSubstr;

Launch withInput(const std::string& type, const source::Input& input, const std::string& shape = "4") {
  return launchOf("struct Mixed { char a; double b; };\nstruct Tagged { bool on; char tag; };\n__global__ void k(" +
                      type + "* a) { a[1] = a[0]; }",
                  {.shapes = {{"a", source::parseShape(shape)}}, .inputs = {{"a", input}}});
}

template <class T>
std::string npyOf(const std::string& entries, const std::vector<T>& values) {
  const std::string header = "{" + entries + ", }\n";
  return std::string("\x93NUMPY\x01\0", 8) + static_cast<char>(header.size()) + '\0' + header +
         std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

TEST(Numbers, SmallFloatsSurviveTheRoundTripAndRoundToEven) {
  for (const Type type : {Type::F16, Type::Bf16}) {
    for (uint32_t bits = 0; bits < 0x10000; ++bits) {
      const source::Number value = exactNumberAt(type, reinterpret_cast<const std::byte*>(&bits));
      ASSERT_TRUE(std::isnan(value) || source::bitsOf(value, type) == bits) << bits;
    }
  }
  EXPECT_EQ(source::bitsOf(1, Type::F16), 0x3c00U);
  EXPECT_EQ(source::bitsOf(2049, Type::F16), 0x6800U);
  EXPECT_EQ(source::bitsOf(-2, Type::Bf16), 0xc000U);
  EXPECT_EQ(source::bitsOf(2049 + 0x1p-40L, Type::F16), 0x6801U);  // Rounding twice, through a float, would lose this.
  EXPECT_EQ(source::bitsOf(257 + 0x1p-40L, Type::Bf16), 0x4381U);
  EXPECT_FALSE(source::fits(70000, Type::F16));
  EXPECT_FALSE(source::fits(-1, Type::U32));
  EXPECT_EQ(source::bitsOf(*source::parseNumber("18446744073709551615"), Type::U64), UINT64_MAX);
}

TEST(Inputs, FillEveryElementType) {
  EXPECT_THAT(contentsAs<int8_t>(withInput("char", source::parseInput("ramp % 3")), "a"), ElementsAre(0, 1, 2, 0));
  EXPECT_THAT(contentsAs<double>(withInput("double", source::parseInput("-1.5")), "a"), testing::Each(-1.5));
  EXPECT_THAT(contentsAs<short>(withInput("short2", source::parseInput("ramp"), "2"), "a"), ElementsAre(0, 0, 1, 1));
  EXPECT_THAT(errorOf([] { withInput("char", source::parseInput("300")); }), HasSubstr("300 does not fit in a"));
}

TEST(Inputs, ABoolIsOnlyEverZeroOrOne) {
  const auto bytes = [](const char* type, const source::Input& input, const char* shape = "4") {
    return contentsAs<uint8_t>(withInput(type, input, shape), "a");
  };
  const std::vector<uint8_t> drawn = bytes("bool", source::parseInput("random"), "64");
  EXPECT_THAT(std::set(drawn.begin(), drawn.end()), ElementsAre(0, 1));
  EXPECT_THAT(bytes("Tagged", source::parseInput("ramp")), ElementsAre(0, 0, 1, 1, 0, 2, 1, 3));
  EXPECT_THAT(bytes("Tagged", source::parseInput("2"), "2"), ElementsAre(1, 2, 1, 2));
  EXPECT_THAT(bytes("bool", {.cells = {{1, "256"}}}), ElementsAre(0, 1, 0, 0));
  const Folder folder;
  const std::string mask = npyOf<uint8_t>("'descr': '|u1', 'fortran_order': False, 'shape': (4,)", {0, 255, 2, 1});
  EXPECT_THAT(bytes("bool", source::parseInput(folder.write("mask.npy", mask))), ElementsAre(0, 1, 1, 1));
  const char* kernel = "struct O { bool width; };\n__global__ void k(int* a, O o) { *a = o.width; }";
  EXPECT_EQ(launchOf(kernel).arguments.at(8), std::byte{1});
  EXPECT_THAT(errorOf([&] { launchOf(kernel, {.values = {{"o.width", "2"}}}); }), HasSubstr("o.width is bool"));
}

TEST(Inputs, AConstantKeepsAllItsDigits) {
  for (const uint64_t value : {uint64_t{1234567890123456789}, UINT64_MAX})
    EXPECT_THAT(contentsAs<uint64_t>(withInput("unsigned long long", source::parseInput(std::to_string(value))), "a"),
                testing::Each(value));
}

TEST(Inputs, RandomNumbersStayInRangeAndFollowTheirSeed) {
  const auto draw = [](const char* text) {
    return contentsAs<int>(withInput("int", source::parseInput(text), "200"), "a");
  };
  const std::vector<int> values = draw("random -1..2");
  EXPECT_THAT(std::set(values.begin(), values.end()), ElementsAre(-1, 0, 1, 2));
  EXPECT_NE(draw("random -1..2 seed 1"), values);
}

TEST(Inputs, TypedCellsAreInitialised) {
  const Launch launch = withInput("int2", {.cells = {{1, "5, 6"}, {2, "7"}, {99, "1"}}}, "3");
  EXPECT_THAT(contentsAs<int>(launch, "a"), ElementsAre(0, 0, 5, 6, 7, 7));
  EXPECT_THAT(launch.buffers[0].initialisedBits->host(), ElementsAre(std::byte{0}, std::byte{0xff}, std::byte{0xff}));
}

TEST(Npy, GivesALessonItsDataAndSizes) {
  const Folder folder;
  const auto load = [&](const std::string& contents) {
    const Launch launch = lessonLaunch(
        "transpose",
        {.inputs = {{"in", source::parseInput(folder.write(fmt::format("{}.npy", contents.size()), contents))}}});
    EXPECT_EQ(shapesOf(launch), "in 2x3, out 3x2");
    return contentsAs<float>(launch, "in");
  };
  const auto inOrder = ElementsAre(1, 2, 3, 4, 5, 6);
  EXPECT_THAT(load(npyOf<float>("'descr': '<f4', 'fortran_order': False, 'shape': (2, 3)", {1, 2, 3, 4, 5, 6})),
              inOrder);
  EXPECT_THAT(load(npyOf<int64_t>("'descr': '<i8', 'fortran_order': True, 'shape': (2, 3)", {1, 4, 2, 5, 3, 6})),
              inOrder);
  EXPECT_THAT(load(npyOf<uint16_t>("'descr': '>u2', 'fortran_order': False, 'shape': (2, 3)",
                                   {256, 512, 768, 1024, 1280, 1536})),
              inOrder);
}

TEST(Npy, WhatIsWrittenReadsBack) {
  const Folder folder;
  for (const char* type : {"unsigned char", "long long", "float3", "Mixed"}) {
    const Buffer buffer = withInput(type, source::parseInput("random"), "2x3x4").buffers[0];
    source::writeNpy(folder.path("a.npy"), buffer.type, buffer.shape, buffer.contents->host());
    const source::NpyData read = source::readNpy(folder.path("a.npy"), buffer.type);
    EXPECT_EQ(read.shape, buffer.shape) << type;
    EXPECT_THAT(read.bytes, testing::ElementsAreArray(buffer.contents->host())) << type;
  }
}

TEST(Npy, BadFilesAreNamed) {
  const Folder folder;
  const auto errorWith = [&](const std::string& contents) {
    return errorOf([&] { source::readNpy(folder.write("a.npy", contents), ptx::scalarType(Type::S32)); });
  };
  EXPECT_THAT(errorWith("1,2,3,4,5,6,7"), HasSubstr("not a NumPy .npy file"));
  EXPECT_THAT(errorWith(npyOf<int>("'descr': '<i4', 'shape': (4294967296, 4294967296)", {1})), HasSubstr("cut short"));
  EXPECT_THAT(errorWith(npyOf<int>("'descr': '|O', 'shape': (1,)", {1})), HasSubstr("type '|O'"));
  EXPECT_THAT(errorWith(npyOf<double>("'descr': '<f8', 'shape': (2,)", {1, 2.5})),
              HasSubstr("is 2.5, which does not fit in int"));
  const std::string one = folder.write("one.npy", npyOf<int>("'descr': '<i4', 'shape': ()", {1}));
  EXPECT_THAT(errorOf([&] { lessonSetup("matmul", {.expects = {{"C", one}}}); }),
              HasSubstr("has 1 elements, but C has 144"));
}

}  // namespace
}  // namespace gridlens::test
