#include <gmock/gmock.h>

#include "cpu/engine.hpp"
#include "kernels/random_launches.hpp"

namespace gridlens::test {
namespace {

struct Cell {
  double value = 0;
  std::optional<uint32_t> owner;
};

// The thread that stands at this place in the whole launch, if the grid reaches that far.
std::optional<uint32_t> threadAt(const RandomLaunch& launch, uint32_t x, uint32_t y, uint32_t z) {
  const Dim3 b = launch.block, g = launch.grid;
  if (x >= g.x * b.x || y >= g.y * b.y || z >= g.z * b.z) return {};
  const uint32_t block = x / b.x + g.x * (y / b.y + g.y * (z / b.z));
  return block * b.x * b.y * b.z + x % b.x + b.x * (y % b.y + b.y * (z % b.z));
}

std::vector<Cell> fillCells(const RandomLaunch& launch) {
  std::vector<Cell> cells;
  for (uint32_t z = 0; z < launch.depth; ++z)
    for (uint32_t y = 0; y < launch.height; ++y)
      for (uint32_t x = 0; x < launch.width; ++x)
        cells.push_back({static_cast<double>(cells.size()), threadAt(launch, x, y, z)});
  return cells;
}

std::vector<Cell> productCells(const RandomLaunch& launch, const std::vector<float>& a, const std::vector<float>& b) {
  std::vector<Cell> cells;
  for (uint32_t row = 0; row < launch.height; ++row) {
    for (uint32_t column = 0; column < launch.width; ++column) {
      Cell& cell = cells.emplace_back(Cell{0, threadAt(launch, column, row, 0)});
      for (uint32_t i = 0; i < launch.k; ++i) cell.value += a[row * launch.k + i] * b[i * launch.width + column];
    }
  }
  return cells;
}

// In a tile, an element is written by the mirror image of the thread that read it.
std::vector<Cell> transposedCells(const RandomLaunch& launch, const std::vector<float>& in) {
  std::vector<Cell> cells;
  const uint32_t tile = launch.lesson.ends_with("-tiled") ? launch.block.x : 1;
  for (uint32_t x = 0; x < launch.width; ++x)
    for (uint32_t y = 0; y < launch.height; ++y)
      cells.push_back(
          {in[y * launch.width + x], threadAt(launch, x - x % tile + y % tile, y - y % tile + x % tile, 0)});
  return cells;
}

std::vector<Cell> rightCells(const RandomLaunch& random, const Launch& launch) {
  if (random.lesson == "index-fill") return fillCells(random);
  if (random.lesson.starts_with("transpose")) return transposedCells(random, contentsAs<float>(launch, "in"));
  return productCells(random, contentsAs<float>(launch, "A"), contentsAs<float>(launch, "B"));
}

double valueAt(const ArrayTrace& array, uint64_t element) {
  if (array.type.name == "int") return array.values->at<int32_t>(element);
  return array.values->at<float>(element);
}

void expectCells(const ArrayTrace& output, const std::vector<Cell>& cells) {
  ASSERT_EQ(output.elements(), cells.size());
  uint64_t written = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    ASSERT_EQ(output.lowestWriter(i), cells[i].owner) << "element " << i;
    if (!cells[i].owner) continue;
    ASSERT_EQ(valueAt(output, i), cells[i].value) << "element " << i;
    ++written;
  }
  EXPECT_EQ(output.written, written);
  EXPECT_EQ(output.multipleWriters, 0U);
}

class Lesson : public testing::TestWithParam<std::string> {
 protected:
  std::unique_ptr<Engine> engine = cpu::makeEngine();
};

TEST_P(Lesson, RandomLaunchesGiveTheRightValuesAndOwners) {
  RandomLaunches launches(GetParam());
  int partial = 0;
  for (int round = 0; round < 60; ++round) {
    const RandomLaunch random = launches.next();
    SCOPED_TRACE(random.description());
    const source::Setup setup = lessonSetup(random.lesson, random.settings);
    ASSERT_EQ(setup.launch->grid, random.grid);
    EXPECT_THAT(setup.brokenConstraints, testing::IsEmpty());
    const Trace trace = engine->run(*setup.launch, {});
    EXPECT_THAT(trace.faults, testing::IsEmpty());
    const ArrayTrace& output = trace.arrays[setup.launch->buffers.size() - 1];
    expectCells(output, rightCells(random, *setup.launch));
    partial += output.written < output.elements() ? 1 : 0;
  }
  EXPECT_THAT(partial, testing::AllOf(testing::Gt(5), testing::Lt(55)));
}

TEST_P(Lesson, ItsHeaderExpectsTheRightValues) {
  RandomLaunches launches(GetParam());
  for (int round = 0; round < 10; ++round) {
    const RandomLaunch random = launches.next();
    SCOPED_TRACE(random.description());
    const source::Setup setup = lessonSetup(random.lesson, random.settings);
    const source::Expected& expected = setup.expected.at(0);
    const ArrayTrace result = engine->run(*expected.launch, {}).arrays[expected.result];
    const std::vector<Cell> cells = rightCells(random, *setup.launch);
    ASSERT_EQ(result.written, cells.size());
    for (size_t i = 0; i < cells.size(); ++i) ASSERT_EQ(valueAt(result, i), cells[i].value) << "element " << i;
  }
}

TEST_P(Lesson, StartsSmallCleanAndWithSeveralBlocks) {
  const source::Setup setup = lessonSetup(GetParam());
  const Trace trace = engine->run(*setup.launch, {});
  const ArrayTrace& output = trace.arrays[setup.launch->buffers.size() - 1];
  EXPECT_EQ(output.written, output.elements());
  EXPECT_LT(output.elements(), 500U);
  EXPECT_GE(setup.launch->grid.count(), 4U);
  EXPECT_THAT(trace.faults, testing::IsEmpty());
  EXPECT_THAT(setup.warnings, testing::IsEmpty());
}

TEST_P(Lesson, ImpossibleLaunchesAreRejectedWithTheirNumbers) {
  const auto rejections = [&](const source::Settings& settings) {
    return engine->run(lessonLaunch(GetParam(), settings), {}).rejections;
  };
  const auto says = [](const char* words) { return testing::Contains(testing::HasSubstr(words)); };
  EXPECT_THAT(rejections({.block = Dim3{32, 32, 2}}), says("32 × 32 × 2 = 2048 threads"));
  EXPECT_THAT(rejections({.block = Dim3{0, 0}}), says("block.x is 0"));
  EXPECT_THAT(rejections({.block = Dim3{4000000000, 4000000000}}), says("4000000000 × 4000000000"));
  EXPECT_THAT(rejections({.grid = Dim3{2000000000, 70000}}), says("grid.y is 70000"));
  EXPECT_THAT(rejections({.grid = Dim3{0}}), says("grid.x is 0"));
}

TEST(Tile, OfAnAbsurdSizeIsRejectedWithItsNumbers) {
  const auto rejections = [](const source::Settings& settings) {
    return cpu::makeEngine()->run(lessonLaunch("matmul-tiled", settings), {}).rejections;
  };
  EXPECT_THAT(rejections({.values = {{"TILE", "0"}}}).at(0), testing::HasSubstr("block.x is 0"));
  EXPECT_THAT(rejections({.values = {{"TILE", "100000"}}}).at(0), testing::HasSubstr("100000 × 100000"));
  EXPECT_THAT(rejections({.block = Dim3{8, 8}, .values = {{"TILE", "1000"}}}).at(0),
              testing::HasSubstr("8000000 static"));
}

INSTANTIATE_TEST_SUITE_P(All, Lesson, everyLesson());

}  // namespace
}  // namespace gridlens::test
