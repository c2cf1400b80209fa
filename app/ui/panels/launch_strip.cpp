#include "ui/panels/launch_strip.hpp"

#include "source/bundle.hpp"
#include "ui/actions.hpp"
#include "ui/compare/comparison.hpp"
#include "ui/desk.hpp"
#include "ui/panels/arguments_panel.hpp"
#include "ui/panels/buffers_panel.hpp"
#include "ui/panels/color_panel.hpp"
#include "ui/program/program_panel.hpp"

namespace gridlens::ui {
namespace {

constexpr float kGap = 12, kPopupWidth = 292;
constexpr std::string_view kMore = "More ▾";

// Which side the controls change.
void drawSides(Context& context) {
  Arrangement& sides = context.comparison.arrangement;
  const Widgets& widgets = context.widgets;
  ImGui::AlignTextToFramePadding();
  widgets.text("change", context.colors.muted);
  ImGui::SameLine();
  for (const auto& [side, label] : {std::pair{sides.left, "left"}, {opposite(sides.left), "right"}}) {
    if (widgets.button(label, !sides.together && sides.edited == side, fmt::format("change {}", label)))
      sides = {sides.left, side, false, sides.showsThreads};
    widgets.tip(fmt::format("The controls, the source and undo act on the {} side.    E", label));
    ImGui::SameLine(0, context.px(3));
  }
  if (widgets.button("both", sides.together, "change both")) sides.together = true;
  widgets.tip("A change of the grid, the block or an argument is made on both sides.");
  ImGui::SameLine(0, context.px(kGap));
}

// Returns where they begin.
float drawPresentersButtons(Context& context) {
  const float end = ImGui::GetWindowWidth() - ImGui::GetStyle().WindowPadding.x;
  if (!context.look.presenting) return end;
  const std::pair<ActionId, const char*> buttons[] = {{ActionId::Hide, context.view().hidden ? "Reveal" : "Hide"},
                                                      {ActionId::Undo, "Undo"},
                                                      {ActionId::Reset, "Reset"},
                                                      {ActionId::Present, "×"}};
  const ImVec2 cursor = ImGui::GetCursorPos();
  const float gap = context.px(4);
  float left = end + gap;
  for (const auto& [id, label] : buttons) left -= context.widgets.buttonWidth(label) + gap;
  ImGui::SetCursorPosX(left);
  for (const auto& [id, label] : buttons) {
    if (id != ActionId::Present)
      actionButton(context, id, label);
    else if (context.widgets.button(label, false, "leave Present"))
      perform(context, id);
    if (id == ActionId::Present) context.widgets.tip("Leave Present    Escape");
    ImGui::SameLine(0, gap);
  }
  ImGui::NewLine();
  ImGui::SetCursorPos(cursor);
  // As for the longer word, so that the fields stay as they are.
  return left - context.px(kGap) - context.widgets.buttonWidth("Reveal") +
         context.widgets.buttonWidth(buttons[0].second);
}

}  // namespace

void drawControls(Desk& desk) {
  Context& context = desk.context;
  drawProgramPanel(context);
  desk.launch.draw(context);
  drawArgumentsPanel(context);
  drawColorPanel(context);
  drawBuffersPanel(context);
}

void drawLaunchStrip(Desk& desk) {
  Context& context = desk.context;
  const Widgets& widgets = context.widgets;
  ImGui::SetCursorPosY((ImGui::GetWindowHeight() - ImGui::GetFrameHeight()) / 2);
  const float end = drawPresentersButtons(context) - widgets.buttonWidth(kMore);
  if (context.comparison.isOpen()) drawSides(context);
  if (context.workspace.program() != nullptr && !source::isBundled(context.document().path())) {
    actionButton(context, ActionId::RunProgram, "Run");
    ImGui::SameLine(0, context.px(kGap));
  }
  if (context.results().setup) {
    desk.launch.drawInLine(context, context.px(kGap));
    drawArgumentsInLine(context, context.px(kGap), end);
  }
  if (widgets.beginMenu(kMore, "More", kPopupWidth, true)) {
    drawControls(desk);
    ImGui::EndPopup();
  }
}

}  // namespace gridlens::ui
