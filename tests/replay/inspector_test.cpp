#include "analysis/inspector.hpp"

#include "analysis/expression.hpp"
#include "replay/replays.hpp"

namespace gridlens::test {
namespace {

using testing::ElementsAre;
using testing::IsSupersetOf;

std::vector<std::string> workingsOf(const source::Setup& setup, uint32_t block, uint32_t thread,
                                    analysis::SourceText source = {}) {
  const auto replay = replayOf(*setup.launch, block);
  source.text = setup.file->text;
  std::vector<std::string> all;
  for (const auto& line : analysis::workLines(*replay, source, thread, replay->timeline.end()))
    all.insert(all.end(), line.workings.begin(), line.workings.end());
  return all;
}

TEST(Inspector, FillsInAThreadsNumbers) {
  EXPECT_THAT(workingsOf(lessonSetup("transpose-tiled", transposition(8, 24, 16)), 1, 10, {.macros = {{"TILE", 8}}}),
              ElementsAre("tx = 2", "ty = 1", "x = 1*8 + 2 = 10", "y = 0*8 + 1 = 1", "tile[1][2] gets 34",
                          "in[1*24 + 10] = in[34] holds 34", "col = 0*8 + 2 = 2", "row = 1*8 + 1 = 9",
                          "out[9*16 + 2] = out[146] gets 57", "tile[2][1] holds 57"));
}

TEST(Inspector, FollowsPointersAndShowsOnlyWhatRan) {
  const auto workings = workingsOf(setupOf(R"(/* gridlens
    input  in[4][10] = ramp
    output out[4]
    block  4
  */
  #define WIDTH (2 * 5)
  __global__ void k(const int* in, int* out) {
    int t = threadIdx.x;  // in[0]
    const int* row = in + t * WIDTH;
    out[t + 1] = t < 2 ? in[t] : row[WIDTH -
                                     1];
  })"),
                                   0, 3);
  EXPECT_THAT(workings, IsSupersetOf({"row = &in[0] + 3*10 = &in[30]", "out[3 + 1] = out[4], outside the array",
                                      "row[10 - 1] = row[9] holds 39"}));
  EXPECT_THAT(workings, testing::Not(testing::Contains(testing::StartsWith("in["))));
}

TEST(Inspector, ShowsOnlyArithmeticThatIsTrue) {
  const auto setup = setupOf(R"(/* gridlens
    input  in[16] = ramp
    output out[16]
    block  16
  */
  __global__ void k(const int* in, int* out) {
    int i = threadIdx.x, a, s = 0;
    if (i % 2 == 0) a = 100; else a = i * 2;
    if (i % 2 == 0) s += 5; else s += 7;
    for (int o = -1; o <= 1; o++)
      s += in[i + o];
    int j = i; j = 16 - 1 - j;
    out[j] = s + a;
  })");
  using testing::Contains, testing::ContainsRegex, testing::Not;
  const auto even = workingsOf(setup, 0, 2), odd = workingsOf(setup, 0, 3);
  EXPECT_THAT(even, IsSupersetOf({"a = 100", "s += 5 makes 5", "o = 2", "j = 16 - 1 - 2 = 13"}));
  EXPECT_THAT(even, Contains("s += in[2 + 1] makes 11"));
  EXPECT_THAT(even, Not(Contains(ContainsRegex("^(a = 2|s .= 7|o = -1|j = 2)"))));
  EXPECT_THAT(odd, IsSupersetOf({"a = 3*2 = 6", "s += 7 makes 7"}));
  EXPECT_THAT(odd, Not(Contains(ContainsRegex("^(a = 100|s .= 5)"))));
}

TEST(Inspector, Evaluates) {
  const auto valueOf = [](std::string_view text) {
    return analysis::evaluate(analysis::tokensOf(text), {{"i", "-7"}});
  };
  EXPECT_EQ(valueOf("20 - 3 - 2 * (size_t)i"), 31);
  EXPECT_EQ(valueOf("(1u << 2 + 1 | 0x11) % 7"), 4);
  for (const char* text : {"1 / 0", "j", "(1", "1 +", "1.5", "i < 2", ""}) EXPECT_FALSE(valueOf(text)) << text;
}

TEST(Inspector, FindsTheInputsOfAnElementThroughSharedMemory) {
  const auto replay = replayOf(lessonLaunch("matmul-tiled", product(4, 8, 8, 8)), 1);
  const auto writes = analysis::writesTo(*replay, {2, 2 * 8 + 5});
  ASSERT_EQ(writes.size(), 1);
  const auto cells = analysis::cellsOfThread(*replay, writes[0].thread, {0, writes[0].step});
  ElementSet row, column;
  for (int i = 0; i < 8; ++i) {
    row.append(2 * 8 + i);
    column.append(i * 8 + 5);
  }
  EXPECT_EQ(cells[0].elements, row);
  EXPECT_EQ(cells[1].elements, column);

  std::vector<std::string> variables;
  for (const auto& variable : analysis::variablesOf(*replay, replay->stateAt(writes[0].step), writes[0].thread))
    variables.push_back(variable.name + " = " + variable.value);
  EXPECT_THAT(variables, IsSupersetOf({"row = 2", "col = 5", "t = 8", "C = &C[0]"}));
}

TEST(Inspector, KnowsWhatEachLineTouches) {
  const auto replay = replayOf(launchOf(kReduction));
  const auto lines = analysis::cellsOfLines(*replay, {0, replay->timeline.end()});
  ASSERT_EQ(lines.size(), 3);
  EXPECT_EQ(lines.at(14)[0].elements.size(), 64);
  EXPECT_EQ(lines.at(14)[1].op, AccessOp::Store);
  EXPECT_EQ(lines.at(14)[1].elements.size(), 32);
}

TEST(Inspector, ListsTheArgumentsWithTheirFields) {
  Launch launch = launchOf(R"(
    struct Row { int width; float* cells; };
    __global__ void k(Row row, float by) { row.cells[threadIdx.x] = by * row.width; })");
  const auto put = [&](size_t offset, auto value) {
    std::memcpy(launch.arguments.data() + offset, &value, sizeof value);
  };
  put(0, 12);
  put(8, launch.buffers[0].address() + 8);
  put(16, 2.5F);
  const auto arguments = analysis::argumentsOf(launch);
  ASSERT_EQ(arguments.size(), 2);
  EXPECT_EQ(arguments[0].fields[0].name, "row.width");
  EXPECT_EQ(arguments[0].fields[0].value, "12");
  EXPECT_EQ(arguments[0].fields[1].array, 0);
  EXPECT_EQ(arguments[0].fields[1].element, 2);
  EXPECT_EQ(arguments[1].fields[0].value, "2.5");
}

}  // namespace
}  // namespace gridlens::test
