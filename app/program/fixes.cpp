#include "program/fixes.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/words.hpp"
#include "pipeline/code_text.hpp"
#include "pipeline/proposals.hpp"
#include "program/host_text.hpp"
#include "program/rerun.hpp"
#include "source/text.hpp"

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

// The user's own expressions stay where they can. Empty if the finding suggests no other launch.
std::string mendedConfiguration(std::vector<std::string> parts, const Launch& launch, const Finding& finding) {
  const Remedy& remedy = finding.remedy;
  if (parts.empty() || (!remedy.grid && !remedy.block && !remedy.sharedBytes)) return {};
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
  return fmt::format("{}", fmt::join(parts, ", "));
}

void proposeLaunch(const source::KernelFile& file, const Row& row, const Finding& finding, std::vector<Edit>& edits) {
  const pipeline::CodeText text(file.text);
  const std::string_view code = text.code(row.site.line);
  const std::string_view given = source::between(code, "<<<", ">>>");
  const std::string configuration = mendedConfiguration(configurationOn(code), *row.launch, finding);
  if (configuration.empty()) return;
  const std::string mended = std::string(code).replace(given.data() - code.data(), given.size(), configuration);
  edits.push_back({fmt::format("Change the launch on line {}", row.site.line), mended, file.path,
                   text.withReplaced(row.site.line, mended)});
}

// The finding's last line is then the allocation's.
void proposeClearing(const source::KernelFile& file, const Finding& finding, std::vector<Edit>& edits) {
  const pipeline::CodeText text(file.text);
  const int line = finding.lines.back();
  const AllocatingCall call = allocatingCallOn(text.code(line));
  if (finding.cause != Cause::NeverCleared || call.size.empty() || line >= text.lineCount()) return;
  const std::string statement = fmt::format("cudaMemset({}, 0, {});", call.pointer, call.size);
  edits.push_back({fmt::format("Clear {} after line {}", finding.buffer, line), statement, file.path,
                   text.withInserted(line + 1, statement)});
}

void proposeSizeInBytes(const source::KernelFile& file, const Row& row, const Finding& finding,
                        std::vector<Edit>& edits) {
  const pipeline::CodeText text(file.text);
  const std::string size = allocatingCallOn(text.code(finding.lines.front())).size;
  const int line = definitionOf(size, file.text, finding.lines.front());
  const auto assignment = pipeline::assignmentOf(text.code(line));
  if (finding.cause != Cause::BytesForElements || !assignment) return;
  const bool isSum = assignment->value.find_first_of("+-<?") != std::string_view::npos;
  const std::string statement =
      fmt::format("{} = {}{}{} * sizeof({});", assignment->target, isSum ? "(" : "", assignment->value,
                  isSum ? ")" : "", row.launch->buffers[finding.array].type.name);
  edits.push_back({fmt::format("Count {} in bytes on line {}", size, line), statement, file.path,
                   text.withReplaced(line, statement)});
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
      if (file->path != finding.file) continue;
      proposeClearing(*file, finding, edits);
      proposeSizeInBytes(*file, row, finding, edits);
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

std::optional<pipeline::Fix> findFix(const Program& program, const Result& result, Engine& engine,
                                     const std::stop_token& stop) {
  std::vector<std::string> tried;
  for (const Edit& edit : proposeAll(program, result)) {
    if (tried.size() == kMostTrials || std::ranges::count(tried, edit.text) != 0) continue;
    tried.push_back(edit.text);
    Program edited = program;
    source::KernelFilePtr& file = *std::ranges::find(edited.files, edit.path, &source::KernelFile::path);
    const auto same = std::ranges::mismatch(file->text, edit.text).in2;
    file = source::kernelFileFromText(edit.text, edit.path);
    if (runsClean(edited, result.input, engine, stop))
      return pipeline::Fix{edit.title, edit.code, program.settings, file,
                           static_cast<int>(std::count(edit.text.begin(), same, '\n')) + 1};
  }
  return std::nullopt;
}

}  // namespace gridlens::program
