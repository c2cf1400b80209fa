#include "analysis/trials.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>

namespace gridlens {

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest's name.
void PrintTo(const Finding& finding, std::ostream* out) { *out << finding.title << ". " << finding.explanation; }

}  // namespace gridlens

namespace gridlens::test {
namespace {

using pipeline::EngineChoice;

pipeline::Pipeline& bestPipeline() {
  static auto* const kPipeline = new pipeline::Pipeline(EngineChoice::Auto);  // Never torn down after the driver.
  return *kPipeline;
}

std::string savedAsFile(const std::string& text) {
  std::string name = testing::UnitTest::GetInstance()->current_test_info()->name();
  std::ranges::replace(name, '/', '-');
  std::string path = fmt::format("{}{}-{}.cu", testing::TempDir(), name, std::hash<std::string>()(text));
  std::ofstream(path) << text;
  return path;
}

}  // namespace

Case Case::with(std::string_view old, std::string_view replacement) const {
  Case edited = *this;
  edited.text.replace(text.find(old), old.size(), replacement);
  return edited;
}

Case Case::on(Dim3 newGrid, Dim3 newBlock) const {
  Case moved = *this;
  moved.grid = newGrid;
  moved.block = newBlock;
  return moved;
}

source::Settings settingsOf(const Case& given) {
  source::Settings settings{.block = given.block, .grid = given.grid, .sharedBytes = given.sharedBytes};
  std::istringstream words(given.data);
  for (std::string name, value; std::getline(words >> std::ws, name, '=') >> value;) {
    const size_t colon = value.find(':');
    if (colon == std::string::npos) {
      settings.values[name] = value;
      continue;
    }
    const std::string input = value.substr(colon + 1);
    settings.shapes[name] = source::parseShape(value.substr(0, colon));
    settings.inputs[name] = source::parseInput(input == "none" ? "uninitialised" : input);
  }
  if (!given.reference.empty()) settings.reference = savedAsFile(given.reference);
  return settings;
}

pipeline::Pipeline& cpuPipeline() {
  static pipeline::Pipeline pipeline(EngineChoice::Cpu);
  return pipeline;
}

void Findings::SetUp() {
  if (GetParam() == EngineChoice::Gpu && !bestPipeline().whyNotGpu().empty())
    GTEST_SKIP() << bestPipeline().whyNotGpu();
}

const std::vector<Finding>& Findings::check(const Case& given) {
  return check(source::kernelFileFromText(given.text, "case.cu"), settingsOf(given));
}

const std::vector<Finding>& Findings::check(const source::KernelFilePtr& file, const source::Settings& settings) {
  run = cpuPipeline().trace(file, settings);
  report = cpuPipeline().diagnose(run);
  if (GetParam() == EngineChoice::Gpu) {
    const pipeline::Report onGpu = bestPipeline().diagnose(bestPipeline().trace(file, settings));
    EXPECT_EQ(onGpu.findings, report.findings);
    EXPECT_EQ(onGpu.undefinedArrays, report.undefinedArrays);
  }
  return report.findings;
}

std::vector<std::string> Findings::kinds() const {
  std::vector<std::string> names;
  names.reserve(report.findings.size());
  for (const Finding& finding : report.findings)
    names.push_back(fmt::format("{} {}", nameOf(finding.severity), nameOf(finding.kind)));
  return names;
}

const Finding& Findings::only(FindingKind kind, std::string_view buffer) const {
  const auto matches = [&](const Finding& finding) {
    return finding.kind == kind && (buffer.empty() || finding.buffer == buffer);
  };
  if (std::ranges::count_if(report.findings, matches) != 1)
    fail("not one {} among {}", nameOf(kind), testing::PrintToString(report.findings));
  return *std::ranges::find_if(report.findings, matches);
}

std::optional<pipeline::Fix> Findings::fix() {
  return pipeline::findFix(GetParam() == EngineChoice::Gpu ? bestPipeline() : cpuPipeline(), run, report);
}

void Findings::expectClean(const Case& given) {
  EXPECT_THAT(check(given), testing::Each(testing::Field(&Finding::kind, FindingKind::IdleThreads)));
  EXPECT_THAT(report.undefinedArrays, testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(On, Findings, testing::Values(EngineChoice::Cpu, EngineChoice::Gpu),
                         [](const auto& engine) { return engine.param == EngineChoice::Cpu ? "Cpu" : "Gpu"; });

}  // namespace gridlens::test
