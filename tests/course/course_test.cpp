// The built-in course: all that its text claims is true.

#include <ranges>
#include <set>

#include "course/helpers.hpp"
#include "course/library.hpp"
#include "course/measures.hpp"
#include "course/verify.hpp"
#include "source/text.hpp"

namespace gridlens::test {
namespace {

std::vector<std::string> builtInNames() {
  std::vector<std::string> names;
  for (const source::KernelFilePtr& lesson : source::lessons()) names.push_back(lesson->lesson);
  return names;
}

void expectTrue(pipeline::Pipeline& pipeline, const std::string& name) {
  const course::Verification result = course::verify(pipeline, course::parseLesson(source::lessonNamed(name)));
  for (const source::Diagnostic& problem : result.problems) ADD_FAILURE() << source::describe(problem);
  EXPECT_GE(result.claims, 10U);
}

class Course : public testing::TestWithParam<std::string> {};

TEST_P(Course, EveryPageIsTrue) { expectTrue(coursePipeline(), GetParam()); }

TEST_P(Course, EveryPageIsTrueOnGpu) {
  std::optional<pipeline::Pipeline> pipeline;
  try {
    pipeline.emplace(pipeline::EngineChoice::Gpu);
  } catch (const Error& error) {
    GTEST_SKIP() << error.what();
  }
  expectTrue(*pipeline, GetParam());
}

TEST_P(Course, EveryPageIsShortAndClaimsSomething) {
  for (const course::Page& page : course::parseLesson(source::lessonNamed(GetParam())).pages) {
    SCOPED_TRACE(page.title);
    EXPECT_GT(page.main.claims.size() + page.solution.claims.size(), 0U);
    size_t letters = 0;
    for (const std::string& paragraph : page.paragraphs) letters += paragraph.size();
    EXPECT_LE(letters, 320U);
  }
}

INSTANTIATE_TEST_SUITE_P(All, Course, testing::ValuesIn(builtInNames()),
                         [](const auto& each) { return source::replaced(each.param, "-", "_"); });

TEST_P(Course, ItsCodeFitsAProjectorWithoutWrapping) {
  constexpr size_t kColumnsInPresent = 50;
  const source::KernelFilePtr file = source::lessonNamed(GetParam());
  const std::string code = file->text.substr(file->text.find("*/"));
  for (const auto line : std::views::split(code, '\n'))
    EXPECT_LE(line.size(), kColumnsInPresent) << std::string_view(line);
}

TEST(WholeCourse, HasEveryFileOfKernelsAndEachKindOfChallenge) {
  std::set<std::string> shipped;
  for (const std::string& path : source::kernelFilesIn(GRIDLENS_SOURCE_DIR "/kernels"))
    shipped.insert(source::readLesson(path)->lesson);
  EXPECT_THAT(builtInNames(), testing::UnorderedElementsAreArray(shipped));

  using enum course::Page::Kind;
  std::map<course::Page::Kind, int> pages;
  for (const source::KernelFilePtr& file : source::lessons())
    for (const course::Page& page : course::parseLesson(file).pages) ++pages[page.kind];
  for (const auto kind : {Predict, MendLaunch, MendKernel}) EXPECT_GE(pages[kind], 4);
}

TEST(WholeCourse, TheManualHasEveryLessonAndMeasureAndATrueExample) {
  const std::string manual = source::readSource(GRIDLENS_SOURCE_DIR "/docs/lessons.md");
  for (const source::KernelFilePtr& file : source::lessons())
    EXPECT_THAT(manual, testing::HasSubstr(fmt::format("`{}` | {} |", file->lesson, file->header.title)));
  for (const course::Measure& measure : course::measures())
    EXPECT_THAT(manual, testing::HasSubstr(fmt::format("`{}`", measure.form)));
  const auto example = source::lessonFromText(source::between(manual, "```cpp\n", "```"), "example.cu");
  EXPECT_THAT(course::verify(coursePipeline(), course::parseLesson(example)).problems, testing::IsEmpty());
}

}  // namespace
}  // namespace gridlens::test
