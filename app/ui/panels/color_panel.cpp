#include "ui/panels/color_panel.hpp"

namespace gridlens::ui {
namespace {

using render::CellText;
using render::ColorMode;

void modeButton(Context& context, ColorMode mode, std::string_view label) {
  const auto& engine = context.results().engine;
  const bool missing = mode == ColorMode::Sm && engine && engine->kind != EngineKind::Gpu;
  const render::ColorModeInfo& info = render::infoOf(mode);
  ImGui::BeginDisabled(missing);
  if (context.widgets.button(label, context.view().colorMode == mode, fmt::format("colour by {}", info.name)))
    context.view().colorMode = mode;
  ImGui::EndDisabled();
  context.widgets.tip(missing ? "Only a GPU has SMs, and this launch runs on the CPU." : info.meaning);
}

void axisButtons(Context& context, std::string_view name, ColorMode x) {
  ImGui::AlignTextToFramePadding();
  context.widgets.text(name, context.colors.muted, Font::Code);
  for (int axis = 0; axis < 3; ++axis) {
    ImGui::SameLine(axis == 0 ? context.px(96) : 0, axis == 0 ? 0 : context.px(6));
    modeButton(context, static_cast<ColorMode>(static_cast<int>(x) + axis), fmt::format(".{:c}", 'x' + axis));
  }
}

}  // namespace

void drawColorPanel(Context& context) {
  using enum ColorMode;
  const Widgets& widgets = context.widgets;
  widgets.heading("COLOUR BY");
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {context.px(9), context.px(4)});
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, context.px(6));
  modeButton(context, BlockAndThread, "block + thread");
  for (const ColorMode mode : {Block, Thread, Warp, Lane, Value, Reads, Writes, Sm}) {
    const char* name = mode == Sm ? "SM" : render::infoOf(mode).name;
    widgets.sameLineIfFits(widgets.buttonWidth(name));
    modeButton(context, mode, name);
  }
  axisButtons(context, "blockIdx", BlockX);
  axisButtons(context, "threadIdx", ThreadX);
  widgets.heading("CELLS SHOW");
  for (const auto& [text, label] :
       {std::pair{CellText::Value, "value"}, {CellText::Thread, "thread"}, {CellText::Index, "index"}}) {
    if (text != CellText::Value) widgets.sameLineIfFits(widgets.buttonWidth(label));
    if (widgets.button(label, context.view().cellText == text, fmt::format("cells show {}", label)))
      context.view().cellText = text;
  }
  ImGui::PopStyleVar(2);
}

}  // namespace gridlens::ui
