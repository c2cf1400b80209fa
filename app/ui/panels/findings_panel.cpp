#include "ui/panels/findings_panel.hpp"

#include <algorithm>

#include "analysis/findings.hpp"
#include "analysis/words.hpp"
#include "render/canvas.hpp"
#include "ui/actions.hpp"

namespace gridlens::ui {
namespace {

constexpr size_t kMostDiagnostics = 20;
constexpr uint64_t kBudgetFactor = 16;

void drawProblem(Context& context, const Problem& problem) {
  const Widgets& widgets = context.widgets;
  const bool inText = !problem.diagnostics.empty();
  widgets.beginCard("problem");
  widgets.paragraph(inText ? "The kernel does not compile" : "This cannot be run", context.colors.text, Font::Strong);
  if (!inText) widgets.paragraph(sentence(problem.message), context.colors.muted);
  for (size_t i = 0; i < std::min(problem.diagnostics.size(), kMostDiagnostics); ++i) {
    const source::Diagnostic& diagnostic = problem.diagnostics[i];
    const bool here = diagnostic.file == context.document().path();
    if (here && diagnostic.line > 0) {
      if (widgets.link(fmt::format("line {}", diagnostic.line), fmt::format("diagnostic {}", i))) context.lineToShow = diagnostic.line;
      ImGui::SameLine();
    }
    widgets.paragraph(here ? diagnostic.message : source::describe(diagnostic), context.colors.muted);
  }
  if (!inText && context.results().engine && widgets.button("Back to the default launch")) perform(context, ActionId::Reset);
  widgets.endCard(context.colors.error);
}

void showFinding(Context& context, const Finding& finding) {
  const pipeline::Run& run = *context.results().run;
  render::View& view = context.view();
  view.selection = {};
  if (finding.thread) {
    const ThreadPlace place = placeOfThread(run.launch(), *finding.thread);
    view.focus = place.block;
    view.selection = {.thread = finding.thread, .block = place.blockNumber};
  }
  if (finding.array >= 0 && !finding.elements.empty()) {
    view.selection.cell = render::Cell{finding.array, finding.elements.first()};
    view.enlarged.clear();
    context.canvas.flyTo(finding.array, finding.elements);
  }
  if (!finding.lines.empty() && finding.file == context.document().path()) context.lineToShow = finding.lines.front();
}

void drawFix(Context& context, const pipeline::Fix& fix) {
  const Widgets& widgets = context.widgets;
  const std::string label = fix.title + "  ·  tried: no findings";
  widgets.sameLineIfFits(widgets.buttonWidth(label));
  if (widgets.button(label, true, "fix") && context.session.upToDate()) {
    if (fix.line > 0) context.lineToShow = fix.line;
    context.session.applyFix();
  }
  widgets.tip(fmt::format("{}\n{} Undo takes it back.", fix.code, fix.holdsAtOtherSizes ? "It was also clean at a ragged size with several blocks." : "It was tried at this size only."));
}

void drawBudgetButton(Context& context) {
  const std::string label = fmt::format("Let loops run {} times as long", kBudgetFactor);
  if (context.document().settings().loopBudget > INT64_MAX / kBudgetFactor) return;
  context.widgets.sameLineIfFits(context.widgets.buttonWidth(label));
  if (context.widgets.button(label) && context.session.upToDate())
    context.document().change([](source::Settings& settings) { settings.loopBudget *= kBudgetFactor; });
}

void drawFinding(Context& context, const Finding& finding, size_t number) {
  const Widgets& widgets = context.widgets;
  const render::Palette& colors = context.colors;
  widgets.beginCard(fmt::format("finding {}", number));
  widgets.paragraph(finding.title, colors.text, finding.severity == Severity::Note ? Font::Text : Font::Strong);
  if (!finding.explanation.empty()) widgets.paragraph(finding.explanation, colors.muted);
  const bool hasPlace = finding.thread || !finding.elements.empty() || !finding.lines.empty();
  if (hasPlace && widgets.button("Show me") && context.results().reportIsOfRun) showFinding(context, finding);
  if (number == 0 && context.results().fix) drawFix(context, *context.results().fix);
  if (finding.kind == FindingKind::EndlessLoop) drawBudgetButton(context);
  widgets.endCard(finding.severity == Severity::Error ? colors.error : (finding.severity == Severity::Warning ? colors.warning : colors.faint));
}

void drawClean(Context& context, const pipeline::Report& report) {
  const Widgets& widgets = context.widgets;
  widgets.beginCard("clean");
  widgets.paragraph(report.valuesChecked ? "No faults found, and every value is right" : "No faults found", context.colors.text, Font::Strong);
  if (!report.untested.empty()) {
    const std::string_view label = "Try several blocks and a ragged size";
    if (ImGui::GetContentRegionAvail().x - ImGui::GetItemRectSize().x > widgets.widthOf(label))
      widgets.sameLineAtRight(widgets.widthOf(label, Font::Small));
    if (widgets.link(label) && context.session.upToDate()) context.session.tryRaggedSize();
    std::string untested = "Not tested:";
    for (const std::string& gap : report.untested) untested += " " + sentence(gap);
    widgets.paragraph(untested, context.colors.muted);
  }
  widgets.endCard(context.colors.good);
}

void drawReport(Context& context, const pipeline::Report& report) {
  const Widgets& widgets = context.widgets;
  for (const std::string& broken : context.results().run->setup->brokenConstraints)
    widgets.paragraph(sentence(broken), context.colors.warning, Font::Strong);
  if (const auto& off = context.results().run->settings.skippedBarrierLines; !off.empty())
    widgets.paragraph(fmt::format("The {} on {} switched off.", off.size() == 1 ? "barrier" : "barriers", analysis::linesText(off) + (off.size() == 1 ? " is" : " are")), context.colors.warning, Font::Strong);
  if (analysis::isClean(report.findings)) drawClean(context, report);
  for (size_t i = 0; i < report.findings.size(); ++i) drawFinding(context, report.findings[i], i);
}

}  // namespace

float FindingsPanel::height(float most) {
  if (!ImGui::IsAnyItemActive() || height_ == 0) height_ = std::min(needed_, most);
  return std::max(height_, 1.0F);
}

void FindingsPanel::draw(Context& context) {
  const Results& results = context.results();
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, context.px(6));
  if (results.problem) {
    drawProblem(context, *results.problem);
  } else if (results.report) {
    // The cards of the previous launch stay until the next are ready, but fade if that takes long.
    const auto busy = context.session.activity();
    ImGui::BeginDisabled(busy && busy->job <= Job::Findings && busy->seconds > 0.2);
    drawReport(context, *results.report);
    ImGui::EndDisabled();
  }
  needed_ = ImGui::GetCursorPosY() + context.px(7);
  ImGui::PopStyleVar();
}

}  // namespace gridlens::ui
