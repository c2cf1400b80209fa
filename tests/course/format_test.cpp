#include <random>

#include "course/edits.hpp"
#include "course/helpers.hpp"
#include "course/library.hpp"
#include "course/verify.hpp"
#include "source/helpers.hpp"
#include "source/text.hpp"

namespace gridlens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

std::vector<std::string> problemsOf(std::string_view statements) {
  std::vector<std::string> problems;
  for (const source::Diagnostic& problem : course::verify(coursePipeline(), lessonWith(statements)).problems)
    problems.push_back(source::describe(problem));
  return problems;
}

TEST(LessonFormat, EachStepStartsFromTheLessonItself) {
  const course::Lesson lesson = lessonWith(
      "step One\n say A long\n     paragraph.\n block 2, 3\n set n = 7\n edit `2 * i;` to `i;`\n colour warp\n"
      " versus\n set n = 8\nstep Two\n say B.");
  const course::Page &one = lesson.pages.at(1), &two = lesson.pages.at(2);
  EXPECT_THAT(one.paragraphs, ElementsAre("A long paragraph."));
  EXPECT_EQ(one.main.experiment.settings, (source::Settings{.block = Dim3{2, 3}, .values = {{"n", "7"}}}));
  EXPECT_THAT(one.main.experiment.text, HasSubstr("out[i] = i;"));
  EXPECT_EQ(one.versus.value().experiment.settings, (source::Settings{.block = Dim3{2, 3}, .values = {{"n", "8"}}}));
  EXPECT_EQ(two.main.experiment, (course::Experiment{"mine.cu", std::string(kLessonCode), {}}));
  EXPECT_EQ(two.staging.view, render::View{});
}

TEST(LessonFormat, TabsMayBeFourOrEightWide) {
  for (const char* step : {"step\tOne\nsay\tEach\n\tblock waits.", "step\tOne\nsay\tEach\n    block waits.",
                           "step    One\n\tsay\tEach block\n\t\twaits.", "step\tOne\nsay     Each block\n\twaits."}) {
    const course::Page page = lessonWith(step).pages.at(1);
    EXPECT_EQ(page.title, "One") << step;
    EXPECT_THAT(page.paragraphs, ElementsAre("Each block waits.")) << step;
  }
}

TEST(LessonFormat, MistakesAreNamedAtTheirLine) {
  const std::pair<const char*, const char*> cases[]{
      {"sya Hello", "14: error: a lesson has no statement \"sya\""},
      {"say Gr\xf6n", "14: error: this line of the lesson is not UTF-8"},
      {"block 4", "14: error: a lesson opens as its header says"},
      {"step A\nstep B\nsay B", "14: error: \"A\" needs a paragraph"},
      {"step A\nblock four", "15: error: write this line as: block X[, Y[, Z]]"},
      {"step A\nedit `nothing` to `x`", "15: error: the code has no `nothing`"},
      {"step A\nedit `int` to `long`", "15: error: the code has `int` 3 times"},
      {"step A\nskip barrier 1", "15: error: there is no barrier 1"},
      {"step A\nversus nobody", "15: error: there is no lesson \"nobody\""},
      {"colour pink", "14: error: there is no colour mode"},
      {"play it", "14: error: write this line as: play block | grid"},
      {"claim speed = 3", "14: error: a claim cannot be about \"speed\""},
      {"claim written = 3", "14: error: write this claim as: written(BUFFER) = VALUE"},
      {"claim written(out", "14: error: write this claim as"},
      {"mend kernel A\nsay A\nsolution B", "14: error: \"A\" needs a hint"},
      {"mend kernel A\ngoal faults = 0", "15: error: write this line as: goal CLAIM"},
      {"predict A\nsay A\nhint B\nsolution C", "14: error: \"A\" needs a cell"},
      {"*/\nint more;\n/*", "14: error: the lesson comment must be the last thing"}};
  for (const auto& each : cases)
    EXPECT_THAT(errorOf([&] { lessonWith(each.first); }), StartsWith(std::string("mine.cu:") + each.second));
}

TEST(LessonFormat, FalseClaimsAreRefutedWithTheTrueValue) {
  EXPECT_THAT(problemsOf("claim written(out) = n; idle < 3; idle >= 2; threadIdx(out[6]) = 2"), ElementsAre());
  EXPECT_THAT(problemsOf("claim written(out) = 11\nclaim idle < 2\nclaim grid = 3, 2\nclaim value(out[10]) = 0"),
              ElementsAre("mine.cu:14: error: written(out) is 10, not 11", "mine.cu:15: error: idle is 2, not < 2",
                          "mine.cu:16: error: grid is 3, 1, 1, not 3, 2, 1",
                          "mine.cu:17: error: out[10] is not a cell of a buffer; out is int[10]"));
  EXPECT_THAT(problemsOf("claim findings(rase) = 0"), ElementsAre(HasSubstr("no kind of finding \"rase\"")));
  EXPECT_THAT(problemsOf("step A\nsay A\nset m = 3"), ElementsAre(HasSubstr("14: error: twice has no parameter")));
}

TEST(LessonFormat, ClaimsAreAsExactAsTheCellsType) {
  const auto lesson = source::lessonFromText(R"(#include <cuda_fp16.h>
__global__ void k(long long* big, half* small) {
  big[threadIdx.x] = (1LL << 60) + 1;
  small[threadIdx.x] = 0.1f;
}
/* lesson
say   Hello.
claim value(big[0]) = 1152921504606846977; value(small[0]) = 0.1
claim value(big[0]) = 1152921504606846976
claim value(small[0]) = 0.1002
*/)",
                                             "mine.cu");
  EXPECT_THAT(course::verify(coursePipeline(), course::parseLesson(lesson)).problems,
              ElementsAre(testing::Field(&source::Diagnostic::message, HasSubstr("977, not 1152921504606846976")),
                          testing::Field(&source::Diagnostic::message, HasSubstr("not 0.1002"))));
}

TEST(LessonFormat, AChallengeMustStartWrongAndEndRight) {
  EXPECT_THAT(problemsOf("mend launch A\nsay A\ngrid 3\nhint B\nsolution C"),
              ElementsAre(HasSubstr("solved as it starts")));
  EXPECT_THAT(problemsOf("mend launch A\nsay A\ngrid 1\nhint B\nsolution C\ngrid 2"),
              ElementsAre(HasSubstr("solution does not pass")));
}

TEST(LessonFormat, EditsKeepTheIndentation) {
  EXPECT_EQ(course::edited("{\n  a;\n  b;\n}", "a;", "a;\\nc;"), "{\n  a;\n  c;\n  b;\n}");
  EXPECT_EQ(course::edited("{\n  a;\n  b;\n}", "a; b;", ""), "{\n}");
}

TEST(LessonFormat, DamageGivesAnErrorOrALesson) {
  std::mt19937 random(5);
  int refused = 0;
  for (int round = 0; round < 1500; ++round) {
    const source::KernelFile& file = *source::lessons()[random() % source::lessons().size()];
    std::string text = file.original;
    for (int change = 0; change < 3; ++change)
      text[file.text.size() + random() % (text.size() - file.text.size())] = "[](),=\"\n `;1*/"[random() % 14];
    refused += errorOf([&] { course::parseLesson(source::lessonFromText(text, "a.cu")); }) != "no error" ? 1 : 0;
  }
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(300), testing::Lt(1500)));
}

TEST(LessonFolders, ABadFileHidesNoOther) {
  const Folder folder;
  folder.write("week/1-bad.cu", lessonText("sya"));
  folder.write("week/2-windows.cu",
               "\xEF\xBB\xBF" + source::replaced(lessonText("step A\n say B\n versus 4-other"), "\n", "\r\n"));
  folder.write("week/3-plain.cu", kLessonCode);
  folder.write("week/4-other.cu", lessonText("chapter Mine"));
  setenv("GRIDLENS_LESSONS", folder.path("week/").c_str(), 1);
  setenv("XDG_DATA_HOME", folder.path("data").c_str(), 1);
  folder.write("data/gridlens/lessons/own.cu", lessonText(""));

  const course::Library library = course::readLibrary();
  EXPECT_THAT(library.problems,
              ElementsAre(HasSubstr("1-bad.cu:14: error"), HasSubstr("3-plain.cu: error: this is no lesson")));
  std::vector<std::string> added;
  for (size_t i = source::lessons().size(); i < library.lessons.size(); ++i)
    added.push_back(library.lessons[i].chapter + ": " + library.lessons[i].file->lesson);
  EXPECT_THAT(added, ElementsAre("week: 2-windows", "Mine: 4-other", "lessons: own"));
  EXPECT_EQ(source::openTarget("2-windows")->text, kLessonCode);
  unsetenv("GRIDLENS_LESSONS");
}

}  // namespace
}  // namespace gridlens::test
