#include "ui/panels/help_sheet.hpp"

#include <algorithm>

#include "ui/actions.hpp"

namespace gridlens::ui {
namespace {

constexpr float kColumnWidth = 340;

constexpr std::pair<const char*, const char*> kGestures[] = {{"Change a number", "drag, scroll, ↑ ↓ or click"},
                                                             {"See who wrote a cell", "point at it"},
                                                             {"List all its writers", "click it"},
                                                             {"Pan, or turn the cubes", "drag the picture"},
                                                             {"Zoom", "scroll, or double-click"},
                                                             {"Show one buffer alone", "click its name"},
                                                             {"Edit the kernel", "click the source"},
                                                             {"Switch a barrier off", "its switch in the source"},
                                                             {"Open your own kernel", "drop a .cu file here"}};

void entry(Context& context, std::string_view what, std::string_view how) {
  const float left = ImGui::GetCursorPosX();
  context.widgets.text(what, context.colors.text);
  ImGui::SameLine();
  // Three columns must fit between the margins and gaps, also with large text.
  const float width = std::min(context.px(kColumnWidth), (ImGui::GetIO().DisplaySize.x * 0.95F - context.px(170)) / 3);
  ImGui::SetCursorPosX(left + width - context.widgets.widthOf(how));
  context.widgets.text(how, context.colors.muted);
}

void shortcuts(Context& context, std::string_view title, Menu menu) {
  context.widgets.heading(title);
  for (const Action& action : actions())
    if (action.menu == menu && action.keys != 0) entry(context, action.label, keysText(action));
}

}  // namespace

void drawHelpSheet(Context& context) {
  if (std::exchange(context.look.help, false)) ImGui::OpenPopup("help");
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos(screen / 2, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({0, 0}, screen * 0.95F);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {context.px(28), context.px(22)});
  const bool open = ImGui::BeginPopup("help");
  ImGui::PopStyleVar();
  if (!open) return;
  if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  context.widgets.text("Every picture shows what the kernel really did", context.colors.text, Font::Title);
  ImGui::BeginGroup();
  context.widgets.heading("MOUSE");
  for (const auto& [what, how] : kGestures) entry(context, what, how);
  shortcuts(context, "PICTURE", Menu::Picture);
  shortcuts(context, "INSPECTOR", Menu::Inspector);
  ImGui::EndGroup();
  ImGui::SameLine(0, context.px(48));
  ImGui::BeginGroup();
  shortcuts(context, "ANIMATION", Menu::Animation);
  ImGui::EndGroup();
  ImGui::SameLine(0, context.px(48));
  ImGui::BeginGroup();
  shortcuts(context, "FILES", Menu::File);
  shortcuts(context, "LAUNCH", Menu::Launch);
  shortcuts(context, "WINDOW", Menu::Window);
  ImGui::EndGroup();
  ImGui::EndPopup();
}

}  // namespace gridlens::ui
