#include "cli/text_report.hpp"

#include <fmt/color.h>

#include <algorithm>

#include "analysis/words.hpp"
#include "cli/owner_map.hpp"
#include "cli/terminal.hpp"

namespace gridlens::cli {
namespace {

using analysis::counted;
using fmt::terminal_color;

std::string painted(std::string_view text, fmt::text_style style, bool color) {
  return fmt::format(color ? style | fmt::emphasis::bold : fmt::text_style(), "{}", printable(text));
}

fmt::text_style styleOf(Severity severity) {
  if (severity == Severity::Error) return fg(terminal_color::red);
  return fg(severity == Severity::Warning ? terminal_color::yellow : terminal_color::cyan);
}

// The last space that fits, but none inside a place such as "(0, 1)".
size_t breakOf(std::string_view text) {
  constexpr size_t kWidth = 96;
  if (text.size() <= kWidth) return text.size();
  size_t space = text.rfind(' ', kWidth);
  if (const size_t bracket = text.find_last_of("()", space); bracket != std::string_view::npos && text[bracket] == '(')
    space = text.rfind(' ', bracket);
  return std::min(space, text.size());
}

std::string paragraph(std::string_view text) {
  std::string wrapped;
  while (!text.empty()) {
    const size_t end = breakOf(text);
    wrapped += "    " + printable(text.substr(0, end)) + "\n";
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return wrapped;
}

std::string sourceLine(std::string_view text, int line) {
  constexpr size_t kLongest = 240;
  for (int skipped = 1; skipped < line; ++skipped) text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  return fmt::format("{:>5} | {:.{}}\n", line, printable(text.substr(0, text.find('\n'))), kLongest);
}

std::string bufferText(const ArrayTrace& array, size_t nameWidth, bool undefined) {
  std::string use = array.read ? "read" : "not used";
  if (!array.read && !(array.readOutside.empty() && array.writtenOutside.empty())) use = "used only out of bounds";
  if (array.written != 0) use = fmt::format("{} of {} written", array.written, array.elements());
  if (array.multipleWriters != 0) use += fmt::format(", {} by several threads", array.multipleWriters);
  if (undefined) use += "; its values may be undefined on a GPU";
  return printable(fmt::format("  {:<{}}  {:<18} {}\n", array.name, nameWidth, analysis::declarationText(array), use));
}

std::string launchSummary(const Checked& checked, const std::string& device, bool color) {
  const Launch& launch = checked.run.launch();
  const Trace& trace = *checked.run.trace;
  std::string text = painted(launch.kernel->name + analysis::launchText(launch), {}, color);
  if (!trace.rejections.empty()) return text + "\n";
  text += fmt::format(": {} on the {} ({}), traced in {:.1f} ms\n",
                      counted(launch.grid.count() * launch.block.count(), "thread"),
                      trace.engine == EngineKind::Gpu ? "GPU" : "CPU", device, trace.milliseconds);
  size_t width = 0;
  for (const Buffer& buffer : launch.buffers) width = std::max(width, buffer.name.size());
  for (int index = 0; index < std::ssize(launch.buffers); ++index)
    text += bufferText(trace.arrays[index], width, std::ranges::count(checked.report.undefinedArrays, index) != 0);
  if (color) text += ownerMap(checked);
  if (!trace.output.empty()) text += "\n" + printable(trace.output) + (trace.output.ends_with('\n') ? "" : "\n");
  return text;
}

}  // namespace

std::string findingText(const Finding& finding, const source::KernelFile& file, bool color) {
  std::string text =
      fmt::format("{} {} {} [{}]\n", painted(fmt::format("{}:{}:", finding.file, finding.lines.front()), {}, color),
                  painted(fmt::format("{}:", nameOf(finding.severity)), styleOf(finding.severity), color),
                  painted(finding.title, {}, color), nameOf(finding.kind));
  std::vector<int> lines = finding.file == file.path ? finding.lines : std::vector<int>{};
  std::ranges::sort(lines);
  for (const int line : lines) text += sourceLine(file.text, line);
  return text + paragraph(finding.explanation);
}

std::string reportText(const Checked& checked, const std::string& device, bool color) {
  const source::Setup& setup = *checked.run.setup;
  std::string text = launchSummary(checked, device, color) + "\n";
  for (const source::Diagnostic& warning : setup.warnings) text += printable(source::describe(warning)) + "\n\n";
  for (const std::string& sentence : setup.brokenConstraints)
    text += fmt::format("{}: {} {}\n\n", printable(setup.file->path),
                        painted("constraint:", styleOf(Severity::Warning), color), painted(sentence, {}, color));
  for (const Finding& finding : checked.report.findings) text += findingText(finding, *setup.file, color) + "\n";
  if (!checked.report.untested.empty()) {
    text += "Not tested:\n";
    for (const std::string& sentence : checked.report.untested) text += paragraph(sentence);
    text += "\n";
  }
  return text;
}

std::string fixText(const pipeline::Fix& fix, bool color) {
  std::string code = "    " + printable(fix.code);
  for (size_t at = code.find('\n'); at != std::string::npos; at = code.find('\n', at + 1)) code.insert(at + 1, "    ");
  return fmt::format("{} {} (tried: clean{})\n{}\n\n", painted("fix:", fg(terminal_color::green), color),
                     printable(fix.title), fix.holdsAtOtherSizes ? ", also at a ragged size" : " at this size", code);
}

std::string tallyText(const std::vector<Finding>& findings) {
  std::vector<std::string> counts;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note})
    if (const auto count = std::ranges::count(findings, severity, &Finding::severity); count != 0)
      counts.push_back(counted(count, nameOf(severity)));
  return counts.empty() ? "no findings" : analysis::listed(counts);
}

}  // namespace gridlens::cli
