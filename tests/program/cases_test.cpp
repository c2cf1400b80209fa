#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "gpu/engine.hpp"
#include "programs.hpp"

namespace gridlens::test {
namespace {

using namespace testing;

std::vector<std::string> caseNames() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(testFolder() + "/cases"))
    if (entry.is_directory()) names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

class Case : public TestWithParam<std::tuple<std::string, std::string>> {
 protected:
  void SetUp() override {
    try {
      if (std::get<0>(GetParam()) == "gpu") gpu_ = gpu::makeEngine();
    } catch (const Error& error) {
      GTEST_SKIP() << error.what();
    }
  }

  static std::string pathOf(const std::string& file) {
    return testFolder() + "/cases/" + std::get<1>(GetParam()) + "/" + file;
  }
  program::Result run(const std::string& file) {
    return runOn(gpu_ ? *gpu_ : cpuEngine(), {{source::readKernelFile(pathOf(file))}});
  }

 private:
  std::unique_ptr<Engine> gpu_;
};

TEST_P(Case, BugIsFound) {
  const auto expected = nlohmann::json::parse(std::ifstream(pathOf("expect.json")));
  const program::Result result = run("bug.cu");
  ASSERT_EQ(result.ending, program::Result::Ending::Exited) << result.cause;
  EXPECT_FALSE(result.isClean());

  const auto kinds = expected["kinds"].get<std::vector<std::string>>();
  if (kinds.empty()) {
    EXPECT_THAT(messagesOf(result), IsEmpty());
    return;
  }
  std::vector<std::string> found, spaces;
  std::vector<int> lines;
  std::vector<uint64_t> unwritten, multipleWriters;
  for (const Finding& finding : result.findings) {
    if (finding.severity == Severity::Note || std::ranges::count(kinds, nameOf(finding.kind)) == 0) continue;
    EXPECT_EQ(finding.file, pathOf("bug.cu"));
    found.emplace_back(nameOf(finding.kind));
    if (finding.space) spaces.emplace_back(nameOfSpace(*finding.space));
    lines.insert(lines.end(), finding.lines.begin(), finding.lines.end());
    if (finding.kind == FindingKind::Unwritten) unwritten.push_back(finding.elements.size());
  }
  for (const auto& launch : result.launches)
    for (const auto& buffer : launch.summary->buffers) multipleWriters.push_back(buffer.multipleWriters);

  EXPECT_THAT(found, IsSupersetOf(kinds));
  EXPECT_THAT(lines, Contains(AnyOfArray(expected["lines"].get<std::vector<int>>())));
  if (!expected["space"].is_null()) {
    EXPECT_THAT(spaces, Contains(expected["space"].get<std::string>()));
  }
  if (expected.contains("unwritten")) {
    EXPECT_THAT(unwritten, ElementsAre(expected["unwritten"].get<uint64_t>()));
  }
  if (expected.contains("multiple_writers")) {
    EXPECT_THAT(multipleWriters, Contains(expected["multiple_writers"].get<uint64_t>()));
  }
}

TEST_P(Case, TwinIsClean) {
  const program::Result result = run("fixed.cu");
  EXPECT_THAT(messagesOf(result), IsEmpty());
  EXPECT_THAT(result.output, HasSubstr("OK\n"));
  EXPECT_TRUE(result.isClean()) << result.cause;
}

std::string nameOfCase(const TestParamInfo<Case::ParamType>& each) {
  std::string name = std::get<0>(each.param) + "_" + std::get<1>(each.param);
  std::ranges::replace(name, '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(, Case, Combine(Values("cpu", "gpu"), ValuesIn(caseNames())), nameOfCase);

}  // namespace
}  // namespace gridlens::test
