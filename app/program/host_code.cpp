#include "program/host_code.hpp"

#include <cstdlib>

#include "base/error.hpp"
#include "program/host_text.hpp"
#include "program/process.hpp"
#include "program/toolchain.hpp"
#include "source/text.hpp"

namespace gridlens::program {
namespace {

// Shared libraries lie far above the program.
bool isInProgram(uint64_t frame) { return frame != 0 && frame < uint64_t{1} << 32; }

}  // namespace

void HostCode::resolve(const protocol::Stack& stack) {
  std::vector<uint64_t> unknown;
  for (const uint64_t frame : stack.frames)
    if (isInProgram(frame) && lines_.try_emplace(frame).second) unknown.push_back(frame);
  if (unknown.empty()) return;
  std::vector<std::string> command{toolchain().addr2line, "-e", executable_.path()};
  for (const uint64_t frame : unknown) command.push_back(fmt::format("{:x}", frame));
  const std::string output = runTool(std::move(command), {}, {}).output;
  const auto answers = source::split(source::trimmed(output), "\n");  // "FILE:LINE (discriminator 1)"
  for (size_t index = 0; answers.size() == unknown.size() && index < unknown.size(); ++index) {
    const std::string answer(answers[index]);
    const size_t colon = answer.rfind(':');
    if (const std::string path = answer.substr(0, colon); Paths::isUsers(path))
      lines_[unknown[index]] = {executable_.paths.shown(path),
                                static_cast<int>(std::strtol(&answer[colon + 1], nullptr, 10))};
  }
}

HostLine HostCode::lineOf(const protocol::Stack& stack) {
  resolve(stack);
  for (const uint64_t frame : stack.frames)
    if (isInProgram(frame) && lines_[frame].line != 0) return lines_[frame];
  return {executable_.program.files.front()->path, 0};
}

source::KernelFilePtr HostCode::file(const std::string& path) {
  const auto& given = executable_.program.files;
  if (const auto found = std::ranges::find(given, path, &source::KernelFile::path); found != given.end()) return *found;
  source::KernelFilePtr& file = files_[path];
  try {
    if (!file) file = source::readKernelFile(path);
  } catch (const Error&) {
    file = given.front();
  }
  return file;
}

std::string HostCode::lineText(const HostLine& line, const std::string& seenFrom) {
  if (line.line == 0) return "an unknown line";
  return fmt::format("line {}{}", line.line, line.file == seenFrom ? "" : " of " + line.file);
}

std::string_view HostCode::textOn(const HostLine& line) {
  const source::KernelFilePtr source = file(line.file);
  const auto lines = source::split(source->text, "\n");
  return source->path == line.file && line.line > 0 && line.line <= std::ssize(lines) ? lines[line.line - 1] : "";
}

std::string HostCode::nameOf(const Allocation& allocation) {
  return allocation.isVariable ? allocation.variable : allocatingCallOn(textOn(lineOf(allocation.madeAt))).pointer;
}

std::string HostCode::describe(const Allocation& allocation, const std::string& seenFrom) {
  const std::string name = nameOf(allocation);
  if (allocation.isVariable) return "the variable " + name;
  const std::string line = lineText(lineOf(allocation.madeAt), seenFrom);
  return name.empty() ? "the memory allocated on " + line : fmt::format("{} (allocated on {})", name, line);
}

ProgramFinding HostCode::finding(FindingKind kind, const protocol::Stack& stack, const Allocation* about) {
  const HostLine place = lineOf(stack);
  ProgramFinding finding{{.kind = kind, .space = ptx::Space::Global, .file = place.file, .lines = {place.line}}};
  if (about != nullptr) finding.buffer = nameOf(*about);
  return finding;
}

void addLine(Finding& finding, const HostLine& line, bool first) {
  if (line.line == 0 || line.file != finding.file || std::ranges::count(finding.lines, line.line) != 0) return;
  finding.lines.insert(first ? finding.lines.begin() : finding.lines.end(), line.line);
}

}  // namespace gridlens::program
