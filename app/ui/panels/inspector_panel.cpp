#include "ui/panels/inspector_panel.hpp"

#include <algorithm>

#include "analysis/words.hpp"
#include "render/canvas.hpp"
#include "render/lanes.hpp"
#include "render/numbers.hpp"
#include "render/panel.hpp"
#include "ui/actions.hpp"
#include "ui/panels/selection_panel.hpp"
#include "ui/shell/frame_log.hpp"
#include "ui/state/inspector.hpp"
#include "ui/state/numbers.hpp"

namespace gridlens::ui {
namespace {

void drawTabs(Context& context) {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {context.px(10), context.px(3)});
  actionButton(context, ActionId::SelectionPage, "Selection");
  ImGui::SameLine(0, context.px(4));
  actionButton(context, ActionId::MemoryPage, "Memory access");
  ImGui::SameLine(0, context.px(4));
  actionButton(context, ActionId::ArgumentsPage, "Arguments");
  ImGui::PopStyleVar();
}

// A captioned field for a whole number. Returns a new value, within the range.
std::optional<uint32_t> numberField(Context& context, const std::string& caption, uint32_t value, uint32_t low,
                                    uint32_t high) {
  ImGui::AlignTextToFramePadding();
  context.widgets.text(caption, context.colors.muted);
  ImGui::SameLine();
  const auto entry =
      context.widgets.field({.name = caption + " field", .value = std::to_string(value), .width = context.px(60)});
  if (entry.steps != 0) return static_cast<uint32_t>(std::clamp<int64_t>(int64_t{value} + entry.steps, low, high));
  std::optional<uint32_t> taken;
  context.workspace.attempt([&] {
    if (!entry.typed) return;
    const auto typed = parseNumber<uint32_t>(caption, *entry.typed);
    if (typed < low || typed > high) fail("{} was not taken: {} goes from {} to {}", typed, caption, low, high);
    taken = typed;
  });
  return taken;
}

// The shared arrays on show whose shape is a guess.
std::vector<ArrayInfo> flatSharedArrays(const Context& context) {
  std::vector<ArrayInfo> flat;
  if (!context.player.position()) return flat;
  const ReplayPtr replay = context.player.replay();
  for (const int array : replay->shared)
    if (context.player.followed().trace->arrays[array].shape.rank == 1 && replay->arrays[array].elements() > 1)
      flat.push_back(replay->arrays[array]);
  return flat;
}

void drawShapes(Context& context) {
  const auto chosen = context.player.playback().columns;
  for (const ArrayInfo& array : flatSharedArrays(context)) {
    const auto elements = static_cast<uint32_t>(array.elements());
    const uint32_t columns =
        std::min(chosen.contains(array.name) ? chosen.at(array.name) : array.shape.size.x, elements);
    if (const auto next = numberField(context, "columns of " + array.name, columns, 1, elements))
      context.player.reshape(array.name, *next);
    context.widgets.tip("It is declared flat. This changes only how it is drawn.");
  }
}

void drawAccesses(Context& context, const Replay& replay, std::span<const analysis::AccessSummary> accesses) {
  Inspector& inspector = context.inspector;
  context.widgets.heading("EACH ACCESS AT ITS WORST");
  for (const analysis::AccessSummary& summary : accesses) {
    const analysis::Request& worst = summary.worst;
    const std::string cost = !worst.isShared
                                 ? analysis::counted(worst.cost, "sector")
                                 : (worst.ways > 1 ? fmt::format("{}-way conflict", worst.ways) : "no conflict");
    const bool shown = inspector.shownAccess() != nullptr && inspector.shownAccess()->access == keyOf(worst);
    const std::string label = fmt::format("line {}: {} {}", worst.line, analysis::nameOf(worst.op),
                                          analysis::arrayName(replay.arrays[worst.array]));
    if (!context.widgets.row(label, cost, shown)) continue;
    inspector.access = inspector.access == keyOf(worst) ? std::nullopt : std::optional(keyOf(worst));
    if (!context.player.animates()) context.lineToShow = worst.line;
  }
}

void drawRequest(Context& context, const Replay& replay, const analysis::Request& request) {
  render::ImGuiPainter painter(context.theme, ImGui::GetWindowDrawList());
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const float height = ImGui::GetWindowHeight() - ImGui::GetCursorPosY();  // The same however far it is scrolled.
  const render::Rect room{corner.x, corner.y, corner.x + width, corner.y + height};
  render::drawLanes(painter, room, request);
  ImGui::Dummy({width, render::lanesHeight(painter, request, room)});
  nameItem("lanes");
  context.widgets.paragraph(analysis::requestText(request, replay.arrays[request.array]), context.colors.text);
}

void drawMemoryPage(Context& context) {
  Inspector& inspector = context.inspector;
  const ReplayPtr replay = context.player.replay();
  const auto* accesses = inspector.accesses();
  if (!context.player.problem().empty())
    context.widgets.paragraph(sentence(context.player.problem()), context.colors.error);
  if (!replay || accesses == nullptr) return;
  const RequestQuestion* shown = inspector.shownAccess();
  if (shown == nullptr) {
    context.widgets.paragraph(sentence(followedBlockText(context) + " touches no global or shared memory"),
                              context.colors.muted);
    return;
  }
  if (const auto warp = numberField(context, "warp", shown->warp, 0, replay->warps() - 1)) inspector.warp = warp;
  ImGui::SameLine();
  context.widgets.text(fmt::format("of {}, on line {}", followedBlockText(context), shown->access.line),
                       context.colors.muted);
  if (const analysis::Request* request = inspector.request())
    drawRequest(context, *replay, *request);
  else if (!inspector.busy())
    context.widgets.paragraph("This warp never makes this access.", context.colors.muted);
  drawAccesses(context, *replay, *accesses);
}

void drawArgumentsPage(Context& context, const Launch& launch) {
  const Widgets& widgets = context.widgets;
  widgets.paragraph(
      "Each argument is copied at the launch. Of a pointer only the address is: the data stays in device memory.",
      context.colors.muted);
  for (const analysis::ReceivedArgument& argument : analysis::argumentsOf(launch)) {
    widgets.beginCard("argument " + argument.name);
    widgets.text(argument.type + " " + argument.name, context.colors.text, Font::Code);
    const std::string size = analysis::counted(argument.bytes, "byte") + " copied";
    widgets.sameLineAtRight(widgets.widthOf(size, Font::Small));
    widgets.text(size, context.colors.muted, Font::Small);
    for (const analysis::ReceivedArgument::Field& field : argument.fields) {
      widgets.text(field.name + " = " + field.value, field.isPointer ? context.colors.accent : context.colors.number,
                   Font::Code);
      if (field.array >= 0 && ImGui::IsItemHovered())
        context.canvas.pointAt({.cell = render::Cell{field.array, field.element}});
      const std::string_view kind =
          !field.isPointer ? "a value" : (field.array >= 0 ? "points into a device buffer" : "points into no buffer");
      widgets.sameLineAtRight(widgets.widthOf(kind, Font::Small));
      widgets.text(kind, context.colors.muted, Font::Small);
    }
    widgets.endCard();
  }
}

// The line that the thread ran last comes first, and stands out.
void drawWorkings(Context& context, std::span<const analysis::WorkedLine> lines) {
  const float left = ImGui::GetCursorPosX(), gutter = context.widgets.widthOf("000", Font::Code) + context.px(4);
  for (const analysis::WorkedLine& line : lines) {
    context.widgets.text(std::to_string(line.line), context.colors.faint, Font::Code);
    ImGui::SameLine(left + gutter);
    ImGui::BeginGroup();
    for (const std::string& working : line.workings)
      context.widgets.paragraph(working, &line == lines.data() ? context.colors.accent : context.colors.text,
                                Font::Code);
    ImGui::EndGroup();
    context.widgets.tip(line.code);
  }
}

void drawVariables(Context& context, std::span<const analysis::VariableValue> variables) {
  for (const analysis::VariableValue& variable : variables) {
    const std::string text = variable.name + " = " + variable.value;
    const float gap = context.px(16), right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    if (&variable != variables.data() &&
        ImGui::GetItemRectMax().x + gap + context.widgets.widthOf(text, Font::Code) <= right)
      ImGui::SameLine(0, gap);
    context.widgets.text(text, context.colors.number, Font::Code);
  }
}

}  // namespace

std::string followedBlockText(const Context& context) {
  const BlockOfRun followed = context.player.followed();
  const Dim3 grid = followed.setup->launch->grid;
  return fmt::format("block ({})", render::placeText(grid.placeOf(followed.block), grid));
}

std::string touchedText(const Trace& trace, std::span<const analysis::TouchedCells> touched) {
  std::vector<std::string> parts;
  for (const auto& [op, verb] :
       {std::pair(AccessOp::Load, "reads "), {AccessOp::Store, "writes "}, {AccessOp::Atomic, "updates "}}) {
    std::string_view lead = verb;
    for (const analysis::TouchedCells& cells : touched) {
      if (cells.op != op || cells.array >= std::ssize(trace.arrays)) continue;
      const uint64_t count = cells.elements.size();
      parts.push_back(fmt::format("{}{} of {}", std::exchange(lead, ""),
                                  parts.empty() ? analysis::counted(count, "element") : render::countText(count),
                                  analysis::arrayName(trace.arrays[cells.array])));
    }
  }
  return parts.empty() ? "touches no array" : analysis::listed(parts);
}

bool drawThreadStory(Context& context, uint32_t thread) {
  const ThreadStory* story = context.inspector.storyOf(thread);
  if (story == nullptr || !context.player.canPlay()) return false;
  if (story->isCut)
    context.widgets.paragraph("Its block runs too long to replay in full. This is as far as it got.",
                              context.colors.warning);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, context.px(2));
  drawVariables(context, story->variables);
  if (!story->variables.empty()) ImGui::Dummy({0, context.px(3)});
  drawWorkings(context, story->lines);
  ImGui::PopStyleVar();
  if (!story->reads.empty()) {
    ImGui::Dummy({0, 0});
    context.widgets.paragraph(fmt::format("{} it {}.", story->isLive ? "Up to this step" : "On the way",
                                          touchedText(*context.player.followed().trace, story->reads)),
                              context.colors.muted);
  }
  return !story->lines.empty();
}

std::optional<float> idleInspectorHeight(const Context& context) {
  if (context.inspector.page != Page::Selection || !selectionPanelIsIdle(context)) return std::nullopt;
  return context.px(116 + 28 * static_cast<float>(std::min<size_t>(flatSharedArrays(context).size(), 4)));
}

void drawInspectorPanel(Context& context) {
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, context.px(6));
  drawTabs(context);
  if (context.inspector.page == Page::Selection) {
    drawShapes(context);
    drawSelectionPanel(context);
  } else if (context.inspector.page == Page::Memory) {
    drawMemoryPage(context);
  } else if (const auto& run = context.results().run) {
    drawArgumentsPage(context, run->launch());
  }
  ImGui::PopStyleVar();
}

}  // namespace gridlens::ui
