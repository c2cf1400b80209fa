#include "programs.hpp"

namespace gridlens::test {
namespace {

using namespace testing;
using Ending = program::Result::Ending;

program::Result run(const std::string& scene) {
  program::Result result = runScene("mistakes.cu", scene);
  EXPECT_EQ(result.errorOutput, "") << "the program got another error code";
  return result;
}

struct Mistake {
  const char* scene;
  const char* kind;
  const char* words;
  friend std::ostream& operator<<(std::ostream& out, const Mistake& mistake) { return out << mistake.scene; }
};

class HostMistake : public TestWithParam<Mistake> {};

TEST_P(HostMistake, IsOneFindingAtItsLine) {
  const program::Result result = run(GetParam().scene);
  ASSERT_THAT(messagesOf(result), ElementsAre(AllOf(StartsWith(GetParam().kind), HasSubstr(GetParam().words))));
  EXPECT_EQ(result.findings.front().lines.front(), lineOf("mistakes.cu", GetParam().scene));
}

TEST(Mistakes, AShortFillNamesItsCopy) {
  const program::Result result = run("short-fill");
  ASSERT_THAT(messagesOf(result), ElementsAre(HasSubstr("fills 8 of its 256 bytes")));
  EXPECT_THAT(result.findings[0].lines, Contains(lineOf("mistakes.cu", "short-fill")));
}

TEST(Mistakes, AShortGridInPlaceIsANote) {
  const program::Result result = run("short-grid-in-place");
  ASSERT_EQ(result.findings.size(), 1U);
  EXPECT_EQ(result.findings[0].severity, Severity::Note);
  EXPECT_EQ(result.findings[0].elements.size(), 16U);
}

TEST(Mistakes, ACopyBackInElementsGetsARemark) {
  EXPECT_THAT(run("elements-back").remarks, Contains(HasSubstr("64 of 256 bytes")));
}

TEST(Mistakes, OneFaultOfALoopIsOneFinding) { EXPECT_THAT(messagesOf(run("growing-blocks")), SizeIs(1)); }

INSTANTIATE_TEST_SUITE_P(
    , HostMistake,
    Values(Mistake{"swapped-pointers", "bad-copy", "swap the two pointers, or write cudaMemcpyDeviceToHost"},
           Mistake{"copy-too-long", "bad-copy", "256 bytes goes past the end of device"},
           Mistake{"memset-too-long", "bad-copy", "1 too few"},
           Mistake{"memset-of-host", "bad-copy", "is given host memory"},
           Mistake{"small-host-block", "bad-copy", "malloc or new has 64 bytes"},
           Mistake{"small-pitch", "bad-copy", "pitch is 4"}, Mistake{"quoted-symbol", "bad-copy", "no quotes"},
           Mistake{"past-symbol", "bad-copy", "the variable table, which has 16 bytes"},
           Mistake{"free-of-host", "invalid-pointer", "CUDA did not allocate"},
           Mistake{"freed-twice", "invalid-pointer", "already freed"},
           Mistake{"host-uses-device", "invalid-pointer", "Only kernels can read or write device"},
           Mistake{"symbol-as-argument", "invalid-pointer", "cudaGetSymbolAddress"},
           Mistake{"freed-argument", "invalid-pointer", "passes a freed pointer as from: other"},
           Mistake{"wrong-buffer-back", "unwritten", "256 bytes that nothing has written"},
           Mistake{"unchecked-launch", "invalid-launch", "never checks"}));

TEST(Mistakes, ACheckedLaunchIsNotCalledUnchecked) {
  EXPECT_THAT(messagesOf(run("checked-launch")),
              ElementsAre(AllOf(StartsWith("invalid-launch"), Not(HasSubstr("never checks")))));
}

TEST(Mistakes, AShallowCopyIsExplained) {
  EXPECT_THAT(messagesOf(run("shallow-copy")), ElementsAre(HasSubstr("does not copy what its pointers point to")));
}

TEST(Mistakes, AnAssertionFailsLaterCalls) {
  EXPECT_THAT(messagesOf(run("assertion")), ElementsAre(StartsWith("assertion")));
}

TEST(Mistakes, InitialisationIsFollowedByteByByte) {
  for (const char* scene : {"unset-through-copy", "unset-managed"}) {
    const program::Result result = run(scene);
    ASSERT_THAT(messagesOf(result), ElementsAre(StartsWith("uninitialized-read"))) << scene;
    EXPECT_EQ(result.findings.front().launch, 1);
    EXPECT_EQ(result.findings.front().lines.front(), lineOf("mistakes.cu", "copying"));
  }
}

TEST(Mistakes, AClearedOutputWarnsOnlyIfALargerGridWouldFinishIt) {
  EXPECT_THAT(run("cleared-short-grid").findings, ElementsAre(Field(&Finding::severity, Severity::Warning)));
  EXPECT_THAT(run("cleared-and-part-used").findings, ElementsAre(Field(&Finding::severity, Severity::Note)));
}

TEST(Mistakes, GapsInABufferThatKernelsReadAreAnErrorOnlyIfALargerGridWouldFillThem) {
  EXPECT_THAT(run("scratch-space").findings, ElementsAre(Field(&Finding::severity, Severity::Note)));
  EXPECT_THAT(run("accumulating-short-grid").findings, ElementsAre(Field(&Finding::severity, Severity::Error)));
}

TEST(Mistakes, AFaultInALoopIsOneFindingAndTheProgramGoesOn) {
  const program::Result result = run("outside-in-a-loop");
  ASSERT_THAT(messagesOf(result), ElementsAre(StartsWith("out-of-bounds")));
  EXPECT_EQ(result.findings.front().launch, 4);
  EXPECT_EQ(result.findings.front().repeats, 6);
  EXPECT_EQ(result.findings.front().row, 1);
  EXPECT_EQ(result.exitCode, 0);
}

TEST(Mistakes, ACrashKeepsWhatCameBefore) {
  const program::Result result = run("crash");
  EXPECT_EQ(result.ending, Ending::Crashed);
  EXPECT_EQ(result.cause, "segmentation fault on line " + std::to_string(lineOf("mistakes.cu", "crash")));
  EXPECT_EQ(result.exitCode, 139);
  EXPECT_EQ(result.output, "before\n");
  EXPECT_THAT(result.rows, SizeIs(1));
}

TEST(Mistakes, ALimitEndsTheRunByName) {
  const program::Result result = run("too-many-allocations");
  EXPECT_EQ(result.ending, Ending::Refused);
  EXPECT_THAT(result.cause, HasSubstr("limit of 768 allocations"));
}

}  // namespace
}  // namespace gridlens::test
