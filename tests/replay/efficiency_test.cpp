#include "analysis/efficiency.hpp"

#include <fstream>
#include <sstream>

#include "replay/replays.hpp"

namespace gridlens::test {
namespace {

using analysis::AccessSummary;
using testing::ElementsAre;

std::vector<AccessSummary> accessesOf(const Launch& launch) {
  analysis::AccessTally tally(launch);
  cpu::forEachRequest(launch, 0, [&](auto lanes) { tally.add(lanes); });
  return tally.summaries();
}

// Such as "store out 32": sectors or ways.
std::vector<std::string> figuresOf(const Launch& launch) {
  std::vector<std::string> figures;
  for (const AccessSummary& one : accessesOf(launch))
    figures.push_back(fmt::format("{} {} {}", analysis::nameOf(one.worst.op), one.buffer, one.worst.figure()));
  return figures;
}

std::vector<std::string> notesOf(const Launch& launch) {
  std::vector<std::string> titles;
  for (const Finding& note : analysis::efficiencyNotes(launch, 0, accessesOf(launch))) titles.push_back(note.title);
  return titles;
}

TEST(Efficiency, Transposes) {
  source::Settings settings = transposition(32, 64, 64);
  const Launch naive = lessonLaunch("transpose", settings), padded = lessonLaunch("transpose-tiled", settings);
  settings.values["PAD"] = "0";
  const Launch unpadded = lessonLaunch("transpose-tiled", settings);
  EXPECT_THAT(figuresOf(naive), ElementsAre("load in 4", "store out 32"));
  EXPECT_THAT(figuresOf(padded), ElementsAre("load in 4", "store tile 1", "store out 4", "load tile 1"));
  EXPECT_THAT(figuresOf(unpadded), ElementsAre("load in 4", "store tile 1", "store out 4", "load tile 32"));
  EXPECT_THAT(notesOf(naive), ElementsAre("A warp's store to out on line 24 takes 32 sectors where 4 would do"));
  EXPECT_THAT(notesOf(padded), ElementsAre());
  EXPECT_THAT(notesOf(unpadded), ElementsAre("A warp's load from tile on line 47 has a 32-way bank conflict"));
}

TEST(Efficiency, OrdinaryProductsGetNoNote) {
  for (const char* lesson : {"matmul", "matmul-tiled"})
    for (const uint32_t tile : {4, 8, 16, 32})
      for (const int size : {37, 64})
        EXPECT_THAT(notesOf(lessonLaunch(lesson, product(tile, size, size, size))), ElementsAre());
}

TEST(Efficiency, AStepHasARequestForEachAccess) {
  const auto replay = replayOf(lessonLaunch("transpose", transposition(32, 64, 64)));
  const uint32_t step = analysis::accessesOf(*replay)[1].worst.step;
  const auto requests =
      analysis::requestsOf(*replay->launch->kernel, replay->arrays, replay->eventsOf({step, step + 1}).accesses);
  ASSERT_EQ(requests.size(), 2);
  EXPECT_EQ(requests[1].lanes[3].sector(), 3 * 64 * 4 / 32);
  EXPECT_EQ(analysis::requestText(requests[1], replay->arrays[1]),
            "Warp 0 touches 32 sectors of out for 128 bytes that would fit into 4.");
}

Launch patternLaunch(const std::string& kernel) {
  std::stringstream text;
  text << std::ifstream(HERE "/patterns.cu").rdbuf();
  const Shape room{{1056}};
  return launchOf(text.str().substr(0, text.str().find("#ifdef MEASURE")),
                  {.kernel = kernel, .block = Dim3{32}, .grid = Dim3{1}, .shapes = {{"data", room}, {"out", room}}});
}

// Each line has the kernel, what Nsight Compute counted for all its loads and all its stores, and each lane's element.
// The counts are sectors, or for the kernels that use shared memory its passes.
TEST(Efficiency, AgreesWithNsightCompute) {
  std::ifstream measured(HERE "/measured.txt");
  std::map<std::string, Launch> launches;
  int patterns = 0;
  std::string kernel;
  for (std::array<uint64_t, 2> counted{}; measured >> kernel >> counted[0] >> counted[1]; ++patterns) {
    if (!launches.contains(kernel)) launches[kernel] = patternLaunch(kernel);
    std::vector<int> elements(32);
    for (int& element : elements) measured >> element;
    setContents(launches[kernel], "at", elements);
    std::array<uint64_t, 2> ours{};
    for (const AccessSummary& summary : accessesOf(launches[kernel]))
      if (summary.worst.isShared == kernel.starts_with("shared"))
        ours[summary.worst.op == AccessOp::Store] += summary.cost;
    EXPECT_EQ(ours, counted) << "line " << patterns + 1;
  }
  EXPECT_EQ(patterns, 209);
}

}  // namespace
}  // namespace gridlens::test
