#include "programs.hpp"

namespace gridlens::test {
namespace {

using namespace testing;
using Ending = program::Result::Ending;

class CorrectScene : public TestWithParam<const char*> {};

TEST_P(CorrectScene, PassesItsOwnChecksWithNoAlarm) {
  const program::Result result = runScene("runtime.cu", GetParam());
  EXPECT_EQ(result.errorOutput, "");
  EXPECT_THAT(messagesOf(result), IsEmpty());
  EXPECT_TRUE(result.isClean()) << result.cause;
}

INSTANTIATE_TEST_SUITE_P(, CorrectScene,
                         Values("symbols", "shared-with-host", "pitched", "box", "streams", "stored-pointers", "device",
                                "old-names", "bit-fields", "tickets", "reserved-vector", "many-allocations"));

TEST(Runtime, KernelsPrintWhenTheHostWaits) {
  const program::Result result = runScene("runtime.cu", "printing");
  EXPECT_EQ(result.output, "host\ndevice 0\ndevice 1\n");
  EXPECT_EQ(result.errorOutput, "trouble\n");
  EXPECT_EQ(result.exitCode, 3);
  EXPECT_THAT(result.remarks, ElementsAre(HasSubstr("cudaDeviceSynchronize")));
}

TEST(Runtime, APromptComesBeforeItsAnswerIsAwaited) {
  program::Program program = sceneOf("runtime.cu", "asking");
  program.arguments.emplace_back("two $words");
  std::optional<std::string> typed = "";
  const program::Result result = runOn(cpuEngine(), program,
                                       {.output =
                                            [&](std::string_view text, bool) {
                                              if (text == "n? ") typed = "21\n";
                                            },
                                        .input = [&] { return std::exchange(typed, ""); }});
  EXPECT_EQ(result.output, "n? 42 two $words\n");
  EXPECT_EQ(result.input, "21\n");
  EXPECT_EQ(result.exitCode, 0);
  EXPECT_FALSE(result.isClean()) << "it launched nothing";
}

TEST(Runtime, AHungProgramCanBeStoppedAndKeepsItsLaunches) {
  std::stop_source stop;
  uint64_t announced = 0;
  const program::Result result =
      runScene("runtime.cu", "hanging",
               {.stop = stop.get_token(),
                .output = [&](std::string_view, bool) { stop.request_stop(); },
                .changed = [&](const program::Progress& progress) { announced = progress.launchCount; }});
  EXPECT_EQ(result.ending, Ending::Stopped);
  EXPECT_EQ(result.output, "waiting\n");
  EXPECT_EQ(announced, 1);
  EXPECT_THAT(result.rows, SizeIs(1));
}

TEST(Runtime, LoopsFoldIntoFewRows) {
  const program::Result result = runScene("runtime.cu", "loop");
  EXPECT_TRUE(result.isClean()) << result.errorOutput;
  EXPECT_THAT(result.launches, SizeIs(584));
  ASSERT_THAT(result.rows, SizeIs(10));
  EXPECT_EQ(result.rows[0].count, 500);
  EXPECT_EQ(result.rows[1].count, 20);
  EXPECT_EQ(result.rows[1].first, 500);
  EXPECT_TRUE(result.rows.back().varies);
  EXPECT_EQ(result.last.launch->block.x, 64);
}

TEST(Runtime, ALaunchGetsOnlyWhatItCanReach) {
  const program::Result result = runScene("runtime.cu", "stored-pointers");
  const auto named = [](const char* name) { return Field(&Buffer::name, name); };
  EXPECT_THAT(result.rows.at(0).launch->buffers,
              ElementsAre(named("rows"), named("sums"), named("rows[0]"), named("rows[1]")));
  EXPECT_THAT(result.rows.at(1).launch->buffers, ElementsAre(named("device")));
}

TEST(Runtime, PitchGivesTheShape) {
  EXPECT_EQ(runScene("runtime.cu", "pitched").rows.at(0).launch->buffers.at(0).shape, (Shape{{128, 3, 1}, 2, 123}));
  const Buffer box = runScene("runtime.cu", "box").rows.at(0).launch->buffers.at(0);
  EXPECT_EQ(box.type.name, "float");
  EXPECT_EQ(box.shape, (Shape{{128, 3, 2}, 3, 124}));
}

}  // namespace
}  // namespace gridlens::test
