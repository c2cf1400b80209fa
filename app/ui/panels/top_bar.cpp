#include "ui/panels/top_bar.hpp"

#include "ui/actions.hpp"
#include "ui/state/files.hpp"

namespace gridlens::ui {
namespace {

// A button with a popup below it. End it with ImGui::EndPopup.
bool beginMenu(Context& context, std::string_view label, const char* name, float width) {
  if (context.widgets.button(label, ImGui::IsPopupOpen(name), name)) ImGui::OpenPopup(name);
  const float left = std::min(ImGui::GetItemRectMin().x, ImGui::GetIO().DisplaySize.x - context.px(width + 8));
  const float top = ImGui::GetItemRectMax().y + context.px(6);
  ImGui::SetNextWindowPos({left, top});
  ImGui::SetNextWindowSizeConstraints({context.px(width), 0}, {context.px(width), ImGui::GetIO().DisplaySize.y - top});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {context.px(6), context.px(6)});
  const bool open = ImGui::BeginPopup(name);
  ImGui::PopStyleVar();
  if (open && ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  return open;
}

void divider(Context& context) {
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + context.px(4));
  ImGui::Separator();
}

void drawLessonsMenu(Context& context) {
  if (!beginMenu(context, "Lessons", "Lessons", 460)) return;
  int number = 0;
  for (const source::KernelFilePtr& lesson : source::lessons()) {
    const bool isOpen = lesson->path == context.document().path();
    if (!context.widgets.row(fmt::format("{}  {}", ++number, lesson->header.title), lesson->lesson, isOpen)) continue;
    ImGui::CloseCurrentPopup();
    if (!isOpen) context.workspace.attempt([&] { context.workspace.open(Document::ofLesson(*lesson)); });
  }
  ImGui::EndPopup();
}

void drawKernelMenu(Context& context, const source::Setup& setup) {
  const std::string& current = setup.launch->kernel->name;
  if (!beginMenu(context, current + " ▾", "Kernel", 340)) return;
  for (const std::string& kernel : setup.kernels) {
    if (!context.widgets.row(kernel, "", kernel == current)) continue;
    ImGui::CloseCurrentPopup();
    if (kernel == current) continue;
    // Sizes and inputs belong to the kernel that they were set for.
    context.document().change([&](source::Settings& settings) {
      settings = {.kernel = kernel, .defines = settings.defines, .includeFolders = settings.includeFolders};
    });
    context.view().selection = {};
  }
  ImGui::EndPopup();
}

std::string titleOf(const Context& context) {
  int number = 0;
  for (const source::KernelFilePtr& lesson : source::lessons())
    if (++number; lesson->path == context.document().path())
      return fmt::format("Lesson {}  ·  {}", number, lesson->header.title);
  const auto& setup = context.results().setup;
  const std::string name = fileName(context.document().path());
  return setup && setup->kernels.size() < 2 ? fmt::format("{}  ·  {}", name, setup->launch->kernel->name) : name;
}

void drawRightEnd(Context& context) {
  float width = -ImGui::GetStyle().ItemSpacing.x;
  for (const char* label : {"Undo", "Redo", "Reset", "View", "?"})
    width += context.widgets.buttonWidth(label) + ImGui::GetStyle().ItemSpacing.x;
  ImGui::SameLine(ImGui::GetWindowWidth() - ImGui::GetStyle().WindowPadding.x - width);
  ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetCursorScreenPos() - ImVec2{context.px(12), 0},
                                            ImGui::GetWindowSize(), context.colors.panel);  // Over a long title.
  for (const auto& [id, label] :
       {std::pair{ActionId::Undo, "Undo"}, {ActionId::Redo, "Redo"}, {ActionId::Reset, "Reset"}}) {
    actionButton(context, id, label);
    ImGui::SameLine();
  }
  if (beginMenu(context, "View", "View", 320)) {
    actionRows(context, Menu::Picture);
    divider(context);
    actionRows(context, Menu::Window);
    ImGui::EndPopup();
  }
  ImGui::SameLine();
  actionButton(context, ActionId::Help, "?");
}

}  // namespace

void TopBar::drawFileMenu(Context& context) {
  if (!beginMenu(context, "File", "File", 360)) return;
  if (ImGui::IsWindowAppearing()) drafts_ = context.workspace.otherDrafts();
  actionRows(context, Menu::File);
  if (!drafts_.empty()) divider(context);
  for (const Draft& draft : drafts_) {
    ImGui::PushID(draft.id.c_str());
    if (context.widgets.row("Unsaved: " + fileName(draft.origin), draft.age)) {
      ImGui::CloseCurrentPopup();
      context.workspace.attempt([&] { context.workspace.openDraft(draft); });
    }
    ImGui::PopID();
  }
  ImGui::EndPopup();
}

void TopBar::draw(Context& context) {
  const Widgets& widgets = context.widgets;
  const float row = (ImGui::GetWindowHeight() - ImGui::GetFrameHeight()) / 2;
  {
    const WithFont with(context.theme, Font::Title);
    drawText({context.px(14), (ImGui::GetWindowHeight() - ImGui::GetFontSize()) / 2}, context.colors.text, "gridlens");
  }
  ImGui::SetCursorPos({context.px(38) + widgets.widthOf("gridlens", Font::Title), row});
  drawLessonsMenu(context);
  ImGui::SameLine();
  actionButton(context, ActionId::Open, "Open…");
  ImGui::SameLine();
  drawFileMenu(context);
  ImGui::SameLine(0, context.px(20));
  widgets.text(titleOf(context), context.colors.text, Font::Strong);
  if (const auto setup = context.results().setup; setup && setup->kernels.size() > 1) {
    ImGui::SameLine();
    drawKernelMenu(context, *setup);
  }
  drawRightEnd(context);
}

}  // namespace gridlens::ui
