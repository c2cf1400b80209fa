#include "render/coloring.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <random>

#include "base/error.hpp"
#include "made_trace.hpp"
#include "render/legend.hpp"
#include "render/stage.hpp"

namespace gridlens::render {
namespace {

using Vector = std::array<double, 3>;
using Matrix = std::array<Vector, 3>;

// Ordinary sight, then Machado's simulations of protanopia, deuteranopia and tritanopia.
constexpr std::array<Matrix, 4> kEyes{{
    {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    {{{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}}},
    {{{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}}},
    {{{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}}},
}};
constexpr Matrix kToXyz{{{0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}}};

Vector times(const Matrix& matrix, const Vector& v) {
  Vector result{};
  for (size_t i = 0; i < 3; ++i)
    result[i] = std::clamp(matrix[i][0] * v[0] + matrix[i][1] * v[1] + matrix[i][2] * v[2], 0.0, 1.0);
  return result;
}

Vector labOf(Color color, const Matrix& eye) {
  Vector linear{};
  for (size_t i = 0; i < 3; ++i) linear[i] = std::pow(((color >> 8 * i & 255) / 255.0 + 0.055) / 1.055, 2.4);
  Vector xyz = times(kToXyz, times(eye, linear));
  for (double& part : xyz) part = std::cbrt(part);
  return {116 * xyz[1] - 16, 500 * (xyz[0] - xyz[1]), 200 * (xyz[1] - xyz[2])};
}

// CIE76, for the eye that sees the least difference. About 2 is just noticeable.
double contrast(Color a, Color b) {
  double least = HUGE_VAL;
  for (const Matrix& eye : kEyes) {
    const Vector p = labOf(a, eye), q = labOf(b, eye);
    least = std::min(least, std::hypot(p[0] - q[0], p[1] - q[1], p[2] - q[2]));
  }
  return least;
}

// Between any two cells of different blocks that touch on screen or from slice to slice, in any panel.
double leastContrastOfNeighbours(const Content& content) {
  const Stage stage(content);
  std::map<std::pair<Color, Color>, bool> pairs;
  for (const Panel& panel : stage.panels()) {
    const Paint paint = stage.paintOf(panel, ColorMode::Block, paletteOf(true), 0);
    const auto writerOf = [&](std::optional<int64_t> element) {
      return element && *element < panel.sheet.count ? stage.factsOf(paint, *element).writer : kNone;
    };
    for (int64_t element = 0; element < panel.sheet.count; ++element) {
      const Spot spot = spotOf(panel.sheet, element).value();
      const uint writer = writerOf(element);
      for (const uint other : {writerOf(elementAt(panel.sheet, {spot.x + 1, spot.y})),
                               writerOf(elementAt(panel.sheet, {spot.x, spot.y + 1})),
                               writerOf(element + int64_t{panel.sheet.columns} * panel.sheet.rows)})
        if (writer != kNone && other != kNone && writer / stage.perBlock() != other / stage.perBlock())
          pairs[{colorOf(paint.coloring, writer, 0, 0), colorOf(paint.coloring, other, 0, 0)}] = true;
    }
  }
  double least = HUGE_VAL;
  for (const auto& [pair, seen] : pairs) least = std::min(least, contrast(pair.first, pair.second));
  return least;
}

class Neighbours : public testing::Test {
 protected:
  uint32_t upTo(uint32_t most) { return 1 + random_() % most; }

 private:
  std::mt19937 random_{7};
};

TEST(Hues, DifferToEveryEyeInEveryShade) {
  for (uint a = 0; a < 8; ++a)
    for (uint b = 0; b < a; ++b)
      for (const float shade : {-1.0F, 0.0F, 1.0F})
        EXPECT_GT(contrast(colorOfHue(a, shade), colorOfHue(b, shade)), shade == 0 ? 15 : 11) << a << " " << b;
}

TEST(Ramp, GrowsLighterToEveryEye) {
  for (const Matrix& eye : kEyes)
    for (int step = 0; step < 8; ++step)
      EXPECT_GT(labOf(colorOfRamp((step + 1) / 8.0F), eye)[0], labOf(colorOfRamp(step / 8.0F), eye)[0] + 3);
}

TEST_F(Neighbours, DifferInWrappedLines) {
  for (int round = 0; round < 25; ++round) {
    const Dim3 size{upTo(4000), 1, 1}, block{upTo(round % 2 == 0 ? 12 : 300), 1, 1};
    EXPECT_GT(leastContrastOfNeighbours(fitted(size, block)), 15) << size.x << " by " << block.x;
  }
}

TEST_F(Neighbours, DifferInTwoAndThreeDimensions) {
  for (int round = 0; round < 30; ++round) {
    const Dim3 size{upTo(40), upTo(30), round % 2 == 0 ? 1 : upTo(5)}, block{upTo(8), upTo(8), upTo(2)};
    EXPECT_GT(leastContrastOfNeighbours(fitted(size, block)), 15) << "round " << round;
  }
}

TEST_F(Neighbours, DifferWhenTransposed) {
  for (int round = 0; round < 15; ++round) {
    const Dim3 grid{upTo(15), upTo(15), 1}, block{upTo(4), upTo(4), 1}, size{grid.y * block.y, grid.x * block.x, 1};
    const auto transposed = [&](int64_t x, int64_t y, int64_t) { return x * size.x + y; };
    EXPECT_GT(leastContrastOfNeighbours(madeContent(size, grid, block, transposed)), 15) << "round " << round;
  }
}

// A row of seven blocks would put each hue under itself.
TEST_F(Neighbours, DifferWhenALineOfBlocksFillsAMatrix) {
  for (uint32_t width = 20; width < 70; ++width) {
    const Dim3 size{width, 8, 1};
    EXPECT_GT(leastContrastOfNeighbours(madeContent(size, {width * 2, 1, 1}, {4, 1, 1}, unguarded(size))), 15) << width;
  }
}

TEST(ColorModes, AreFoundByName) {
  for (const ColorModeInfo& info : colorModes()) {
    EXPECT_EQ(colorModeNamed(info.name), info.mode);
    EXPECT_EQ(&infoOf(info.mode), &info);
  }
  EXPECT_EQ(colorModeNamed("SM"), ColorMode::Sm);
  EXPECT_THROW(colorModeNamed("rainbow"), Error);
}

TEST(Legend, ShowsTheHuesThatBlocksHave) {
  for (const Dim3 grid : {Dim3{1, 2}, Dim3{2, 2}, Dim3{3}, Dim3{1, 1, 2}, Dim3{9, 9}}) {
    const Stage stage(fitted({grid.x * 4, grid.y * 4, grid.z}, {4, 4}));
    const Coloring coloring = stage.paintOf(stage.panels()[0], ColorMode::Block, paletteOf(true), 0).coloring;
    std::vector<Color> drawn;
    for (uint block = 0; block < grid.count(); ++block)
      if (const Color color = colorOf(coloring, block * 16, 0, 0); std::ranges::count(drawn, color) == 0)
        drawn.push_back(color);
    EXPECT_EQ(colorLegend(stage, ColorMode::Block, coloring)[0].swatches, drawn);
  }
}

TEST(ColorModes, FollowOnlyTheirOwnCoordinate) {
  const Content content = fitted({16, 12, 6}, {8, 4, 2});
  const Stage stage(content);
  const std::map<ColorMode, uint (*)(const ThreadPlace&)> keys{
      {ColorMode::Thread, [](const ThreadPlace& p) { return p.inBlock; }},
      {ColorMode::Warp, [](const ThreadPlace& p) { return p.warp(); }},
      {ColorMode::Lane, [](const ThreadPlace& p) { return p.lane(); }},
      {ColorMode::BlockX, [](const ThreadPlace& p) { return p.block.x; }},
      {ColorMode::BlockY, [](const ThreadPlace& p) { return p.block.y; }},
      {ColorMode::BlockZ, [](const ThreadPlace& p) { return p.block.z; }},
      {ColorMode::ThreadX, [](const ThreadPlace& p) { return p.thread.x; }},
      {ColorMode::ThreadY, [](const ThreadPlace& p) { return p.thread.y; }},
      {ColorMode::ThreadZ, [](const ThreadPlace& p) { return p.thread.z; }}};
  for (const auto& [mode, keyOf] : keys) {
    const Coloring coloring = stage.paintOf(stage.panels()[0], mode, paletteOf(true), 0).coloring;
    std::map<uint, Color> colorOfKey;
    std::map<Color, uint> keyOfColor;
    for (uint thread = 0; thread < 16 * 12 * 6; ++thread) {
      const uint key = keyOf(placeOfThread(*content.launch, thread));
      const Color color = colorOf(coloring, thread, 0, 0);
      ASSERT_EQ(colorOfKey.try_emplace(key, color).first->second, color) << infoOf(mode).name;
      ASSERT_EQ(keyOfColor.try_emplace(color, key).first->second, key) << infoOf(mode).name;
    }
  }
}

}  // namespace
}  // namespace gridlens::render
