#include "program/rerun.hpp"

#include "program/fixes.hpp"
#include "programs.hpp"

namespace gridlens::test {
namespace {

using namespace testing;

TEST(Rerun, ALaunchRunsAgainFromItsCapturedInputs) {
  const program::Row row = runScene("runtime.cu", "matrices").rows.at(0);
  EXPECT_EQ(row.site.line, lineOf("runtime.cu", "scaling"));
  for (const Buffer& buffer : row.launch->buffers) EXPECT_EQ(buffer.shape, (Shape{{12, 5, 1}, 2}));
  EXPECT_EQ(row.launch->buffers.at(1).name, "C.elements");

  pipeline::Pipeline pipeline(pipeline::EngineChoice::Cpu);
  const auto output = [&](const source::Settings& settings) {
    return pipeline.trace(program::setupOf(row, settings), settings).trace->arrays.at(1);
  };
  EXPECT_EQ(output({}).values->at<float>(59), 118);
  EXPECT_EQ(output({.values = {{"factor", "0.5"}}}).values->at<float>(59), 29.5);
  EXPECT_EQ(output({.block = Dim3{2, 2}, .grid = Dim3{1}}).written, 4);
  EXPECT_EQ(output({.shapes = {{"C.elements", source::parseShape("6x10")}}}).shape.size, (Dim3{10, 6}));
  EXPECT_THROW(output({.shapes = {{"C.elements", source::parseShape("7x7")}}}), Error);
  EXPECT_THROW(output({.values = {{"A.width", "1.5"}}}), Error);

  const source::Settings shorter{.grid = Dim3{3}};
  EXPECT_THAT(pipeline.diagnose(pipeline.trace(program::setupOf(row, shorter), shorter)).findings,
              ElementsAre(Field(&Finding::kind, FindingKind::Unwritten)));
}

TEST(Rerun, AsAKernelItsBuffersAndGridFollowTheArguments) {
  const source::KernelFilePtr file = program::asKernelFile(runScene("runtime.cu", "matrices").rows.at(0));
  EXPECT_FALSE(source::isWholeProgram(*file));
  pipeline::Pipeline pipeline(pipeline::EngineChoice::Cpu);
  EXPECT_EQ(pipeline.trace(file, {}).launch().grid, (Dim3{3, 2}));
  const pipeline::Run run =
      pipeline.trace(file, {.values = {{"A.width", "30"}, {"C.width", "30"}, {"A.height", "9"}, {"C.height", "9"}}});
  EXPECT_EQ(run.trace->arrays.at(1).written, 270) << file->text.substr(0, 400);
  EXPECT_THAT(pipeline.diagnose(run).findings, IsEmpty());
}

std::string fixOf(const std::string& name) {
  const program::Program program{{source::readKernelFile(testFolder() + "/cases/" + name + "/bug.cu")}};
  const auto fix = program::findFix(program, runOn(cpuEngine(), program), cpuEngine());
  return fix ? fix->code : "none";
}

TEST(Fix, OfTheLaunch) { EXPECT_EQ(fixOf("grid-block-swapped"), "oddNumbers<<<nBlocks, nThreads>>>(dev, total);"); }
TEST(Fix, OfTheKernel) { EXPECT_THAT(fixOf("missing-bounds-guard"), HasSubstr(">= n) return;")); }
TEST(Fix, OfASize) { EXPECT_EQ(fixOf("malloc-without-sizeof"), "size_t size = len * sizeof(double);"); }
TEST(Fix, OfTheHost) { EXPECT_EQ(fixOf("accumulator-not-zeroed"), "cudaMemset(devWeekly, 0, sizeof(weekly));"); }

}  // namespace
}  // namespace gridlens::test
