#include "ui/program/program_findings.hpp"

#include <algorithm>

#include "analysis/words.hpp"
#include "render/numbers.hpp"
#include "ui/panels/findings_panel.hpp"
#include "ui/program/program_runner.hpp"
#include "ui/state/files.hpp"

namespace gridlens::ui {
namespace {

using program::ProgramFinding;
using Ending = program::Result::Ending;

constexpr size_t kMostCards = 50;

void drawCard(const Context& context, const std::string& title, const std::string& more, Color stripe) {
  context.widgets.beginCard("ending");
  context.widgets.paragraph(title, context.colors.text, Font::Strong);
  if (!more.empty()) context.widgets.paragraph(more, context.colors.muted);
  context.widgets.endCard(stripe);
}

void drawEnding(const Context& context, const program::Result& result, bool hasFaults) {
  const render::Palette& colors = context.colors;
  const std::string soFar = result.launchCount == 0 ? "" : "Its launches until then are listed on the left.";
  if (result.ending == Ending::Crashed)
    drawCard(context, "The program crashed: " + result.cause, soFar, colors.error);
  else if (result.ending == Ending::Refused)
    drawCard(context, "The program could not be run to its end", sentence(result.cause), colors.error);
  else if (result.ending == Ending::Stopped)
    drawCard(context, "You stopped the program", soFar, colors.warning);
  else if (result.launchCount == 0)
    drawCard(context, "The program launched nothing, so no kernel was checked", "", colors.warning);
  else if (!hasFaults && result.exitCode != 0)
    drawCard(context, fmt::format("The program exited with {}", result.exitCode),
             "gridlens found no fault in its launches or copies.", colors.warning);
  else if (!hasFaults)
    drawCard(context,
             fmt::format("No faults found in {} launch{}", render::countText(result.launchCount),
                         result.launchCount == 1 ? "" : "es"),
             "", colors.good);
  for (const std::string& remark : result.remarks) context.widgets.paragraph(remark, colors.muted);
}

void drawFoundFix(Context& context, const ProgramState& state, const pipeline::Fix& fix) {
  const Widgets& widgets = context.widgets;
  if (fix.file->path != context.document().path()) {
    widgets.paragraph(fmt::format("Tried and clean, in {}: {}. {}", fileName(fix.file->path), fix.title, fix.code),
                      context.colors.accent);
    return;
  }
  if (context.document().text() == fix.file->text) {
    widgets.paragraph("The fix is in the text. Press Run to see it work.", context.colors.accent);
    return;
  }
  if (context.document().text() != state.text) return;
  const std::string label = fix.title + "  ·  tried: no findings";
  widgets.sameLineIfFits(widgets.buttonWidth(label));
  if (widgets.button(label, true, "fix")) {
    context.lineToShow = fix.line;
    context.document().setText(fix.file->text);
  }
  widgets.tip(fix.code + "\nThe whole program ran clean with it. Undo takes it back.");
}

bool suggestsEdits(const ProgramFinding& finding) { return finding.row && finding.severity != Severity::Note; }

void drawFixing(Context& context, ProgramRunner& runner) {
  const Widgets& widgets = context.widgets;
  const ProgramState& state = runner.state();
  if (state.fix) {
    drawFoundFix(context, state, *state.fix);
  } else if (state.triedFixes) {
    widgets.paragraph("gridlens found no edit that makes the program clean.", context.colors.muted);
  } else if (state.result && state.result->ending != Ending::Stopped && state.text == context.document().text()) {
    const std::string_view label = state.busy() ? "Trying fixes…" : "Run it with likely fixes";
    widgets.sameLineIfFits(widgets.buttonWidth(label));
    ImGui::BeginDisabled(state.busy());
    if (widgets.button(label, !state.busy())) runner.tryFixes();
    ImGui::EndDisabled();
    widgets.tip("Builds and runs edited copies of the program until one is clean. Your text does not change.");
  }
}

// The cells can be shown only once their launch is in the picture.
void show(Context& context, const ProgramRunner& runner, const ProgramFinding& finding) {
  if (finding.row && runner.shown() && runner.shown()->index == *finding.row && context.results().run) {
    showFinding(context, finding);
    return;
  }
  if (finding.row) showRow(context.document(), runner, *finding.row);
  if (!finding.lines.empty() && finding.file == context.document().path()) context.lineToShow = finding.lines.front();
}

std::string explanationOf(const Context& context, const ProgramFinding& finding) {
  std::string text = finding.explanation;
  if (finding.repeats > 1) text += fmt::format(" This happens {} times.", render::countText(finding.repeats));
  if (!finding.lines.empty() && finding.file != context.document().path())
    text += fmt::format(" See {} of {}.", analysis::linesText(finding.lines), fileName(finding.file));
  return text;
}

void drawFinding(Context& context, ProgramRunner& runner, const ProgramFinding& finding, size_t number) {
  const bool elsewhere = finding.row && runner.shown() && runner.shown()->index != *finding.row;
  const FindingCard card{number, explanationOf(context, finding), elsewhere ? "Show its launch" : "Show me",
                         number == 0};
  if (beginFindingCard(context, finding, card)) show(context, runner, finding);
  if (number == 0 && std::ranges::any_of(runner.state().progress.findings, suggestsEdits)) drawFixing(context, runner);
  endFindingCard(context, finding);
}

// Faults of any launch, the worst first, and then the advice on the shown one.
std::vector<const ProgramFinding*> findingsToShow(const Context& context, const ProgramRunner& runner) {
  std::vector<const ProgramFinding*> chosen;
  for (const ProgramFinding& finding : runner.state().progress.findings)
    if (colorOf(finding, context.colors) != 0 || (runner.shown() && finding.row == runner.shown()->index))
      chosen.push_back(&finding);
  std::ranges::stable_sort(chosen, {}, [&](const ProgramFinding* finding) {
    return std::pair(finding->severity, colorOf(*finding, context.colors) == 0);
  });
  return chosen;
}

void drawAlteredNote(Context& context, const ProgramRunner& runner) {
  const Widgets& widgets = context.widgets;
  const std::string_view label = "Back to the program's launch";
  widgets.paragraph("Changed, and run again from its captured inputs.", context.colors.warning);
  widgets.sameLineAtRight(widgets.widthOf(label, Font::Small));
  if (widgets.link(label)) showRow(context.document(), runner, runner.shown()->index);
}

}  // namespace

bool drawProgramFindings(Context& context) {
  ProgramRunner* runner = context.workspace.program();
  if (runner == nullptr) return false;
  if (runner->shown() && altersLaunch(context.document().settings())) {
    drawAlteredNote(context, *runner);
    return false;
  }
  const ProgramState& state = runner->state();
  if (const auto& problem = state.problem ? state.problem : context.results().problem) drawProblem(context, *problem);
  const std::vector<const ProgramFinding*> findings = findingsToShow(context, *runner);
  if (state.result)
    drawEnding(context, *state.result, !findings.empty() && colorOf(*findings.front(), context.colors) != 0);
  for (size_t i = 0; i < std::min(findings.size(), kMostCards); ++i) drawFinding(context, *runner, *findings[i], i);
  if (findings.size() > kMostCards)
    context.widgets.paragraph(fmt::format("And {} more; gridlens check lists them all.", findings.size() - kMostCards),
                              context.colors.muted);
  return true;
}

}  // namespace gridlens::ui
