#include "programs.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/error.hpp"
#include "cpu/engine.hpp"

namespace gridlens::test {

std::string testFolder() {
  const char* folder = std::getenv("GRIDLENS_PROGRAM_TESTS");
  return folder != nullptr ? folder : GRIDLENS_PROGRAM_TESTS;
}

Engine& cpuEngine() {
  static const auto engine = cpu::makeEngine();
  return *engine;
}

program::Program programOf(std::string_view text, const std::string& path) {
  return {{source::kernelFileFromText(text, path)}};
}

program::Result runOn(Engine& engine, const program::Program& program, program::Callbacks callbacks) {
  if (!callbacks.input) callbacks.input = [] { return std::optional<std::string>(); };
  return program::run(*program::build(program), engine, callbacks);
}

program::Program sceneOf(const std::string& file, const std::string& scene) {
  return {{source::readKernelFile(testFolder() + "/programs/" + file)}, {scene}};
}

program::Result runScene(const std::string& file, const std::string& scene, const program::Callbacks& callbacks) {
  return runOn(cpuEngine(), sceneOf(file, scene), callbacks);
}

int lineOf(const std::string& file, const std::string& mark) {
  const std::string text = sceneOf(file, "").files.front()->text;
  const size_t at = text.find("// " + mark + "\n");
  if (at == std::string::npos) fail("{} has no mark {}", file, mark);
  return static_cast<int>(std::ranges::count(text.substr(0, at), '\n')) + 1;
}

std::vector<std::string> messagesOf(const program::Result& result) {
  std::vector<std::string> messages;
  for (const Finding& finding : result.findings)
    if (finding.severity != Severity::Note)
      messages.push_back(fmt::format("{}: {}. {}", nameOf(finding.kind), finding.title, finding.explanation));
  return messages;
}

}  // namespace gridlens::test
