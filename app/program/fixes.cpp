#include "program/fixes.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/words.hpp"
#include "pipeline/code_text.hpp"
#include "pipeline/proposals.hpp"
#include "program/rerun.hpp"
#include "source/text.hpp"
#include "source/tokens.hpp"

namespace gridlens::program {
namespace {

constexpr size_t kMostTrials = 6;

struct Edit {
  std::string title, code, path, text;
};

std::string sizeCode(Dim3 size) {
  if (size.z != 1) return fmt::format("dim3({}, {}, {})", size.x, size.y, size.z);
  return size.y != 1 ? fmt::format("dim3({}, {})", size.x, size.y) : std::to_string(size.x);
}

// What stands between <<< and >>>, mended. The user's own expressions stay where they can.
std::vector<std::string> configurationsFor(std::string_view given, const Launch& launch, const Finding& finding) {
  const std::vector<source::Token> tokens = source::tokenize(given);
  std::vector<std::string> parts;
  for (const source::Tokens part : source::splitAt(tokens, ",")) parts.emplace_back(source::textOf(part));
  const Remedy& remedy = finding.remedy;
  if (parts.size() < 2 || (!remedy.grid && !remedy.block && !remedy.sharedBytes)) return {};
  if (finding.cause == Cause::GridAndBlockSwapped) {
    std::swap(parts[0], parts[1]);
  } else {
    if (remedy.grid && *remedy.grid != launch.grid) parts[0] = sizeCode(*remedy.grid);
    if (remedy.block && *remedy.block != launch.block) parts[1] = sizeCode(*remedy.block);
  }
  if (remedy.sharedBytes) {
    parts.resize(std::max<size_t>(parts.size(), 3));
    parts[2] = std::to_string(*remedy.sharedBytes);
  }
  return {fmt::format("{}", fmt::join(parts, ", "))};
}

void proposeLaunch(const source::KernelFile& file, const Row& row, const Finding& finding, std::vector<Edit>& edits) {
  const pipeline::CodeText text(file.text);
  const std::string_view code = text.code(row.site.line);
  const std::string_view given = source::between(code, "<<<", ">>>");
  for (const std::string& configuration : configurationsFor(given, *row.launch, finding)) {
    const std::string mended = std::string(code).replace(given.data() - code.data(), given.size(), configuration);
    edits.push_back({fmt::format("Change the launch on line {}", row.site.line), mended, file.path, text.withReplaced(row.site.line, mended)});
  }
}

// The finding's last line is then the allocation's: cudaMalloc(&name, size).
void proposeClearing(const source::KernelFile& file, const Finding& finding, std::vector<Edit>& edits) {
  const pipeline::CodeText text(file.text);
  const int line = finding.lines.back();
  const std::vector<source::Token> tokens = source::tokenize(text.code(line));
  const auto call = std::ranges::find_if(tokens, [](const source::Token& token) { return token.text.starts_with("cudaMalloc"); });
  const size_t open = call - tokens.begin() + 1, close = open < tokens.size() ? source::closing(tokens, open) : tokens.size();
  if (finding.cause != Cause::NeverCleared || close >= tokens.size() || line >= text.lineCount()) return;
  const auto arguments = source::splitAt(source::Tokens(tokens).subspan(open + 1, close - open - 1), ",");
  if (arguments.size() != 2) return;
  const std::string statement = fmt::format("cudaMemset({}, 0, {});", source::split(source::textOf(arguments[0]), "&").back(), source::textOf(arguments[1]));
  edits.push_back({fmt::format("Clear {} after line {}", finding.buffer, line), statement, file.path, text.withInserted(line + 1, statement)});
}

void proposeKernelEdits(const Row& row, Finding finding, std::vector<Edit>& edits) {
  if (finding.lines.size() > 1 && finding.lines.front() == row.site.line) finding.lines.erase(finding.lines.begin());
  for (pipeline::Proposal& proposal : pipeline::proposeEdits({.setup = setupOf(row)}, finding))
    edits.push_back({std::move(proposal.title), std::move(proposal.code), row.file->path, std::move(proposal.text)});
}

std::vector<Edit> proposeAll(const Program& program, const Result& result) {
  std::vector<Edit> edits;
  for (const ProgramFinding& finding : result.findings) {
    if (finding.severity == Severity::Note || !finding.row) continue;
    const Row& row = result.rows[*finding.row];
    for (const source::KernelFilePtr& file : program.files) {
      if (file == row.file && row.captured) proposeKernelEdits(row, finding, edits);
      if (file->path == row.site.file) proposeLaunch(*file, row, finding, edits);
      if (file->path == finding.file) proposeClearing(*file, finding, edits);
    }
  }
  return edits;
}

bool runsClean(const Program& program, std::string input, Engine& engine, const std::stop_token& stop) try {
  std::optional<std::string> unread = std::move(input);
  const auto next = [&] { return std::exchange(unread, std::nullopt); };
  const Result result = run(*build(program, stop), engine, {.stop = stop, .input = next});
  if (result.ending == Result::Ending::Stopped) throw Cancelled();
  return result.isClean();
} catch (const Error&) {
  return false;  // It does not compile.
}

}  // namespace

std::optional<pipeline::Fix> findFix(const Program& program, const Result& result, Engine& engine, const std::stop_token& stop) {
  std::vector<std::string> tried;
  for (const Edit& edit : proposeAll(program, result)) {
    if (tried.size() == kMostTrials || std::ranges::count(tried, edit.text) != 0) continue;
    tried.push_back(edit.text);
    Program edited = program;
    source::KernelFilePtr& file = *std::ranges::find(edited.files, edit.path, &source::KernelFile::path);
    const auto same = std::ranges::mismatch(file->text, edit.text).in2;
    file = source::kernelFileFromText(edit.text, edit.path);
    if (runsClean(edited, result.input, engine, stop))
      return pipeline::Fix{edit.title, edit.code, program.settings, file, static_cast<int>(std::count(edit.text.begin(), same, '\n')) + 1};
  }
  return std::nullopt;
}

}  // namespace gridlens::program
