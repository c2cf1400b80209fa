#include "ui/compare/compare_view.hpp"

#include "ui/actions.hpp"
#include "ui/compare/carry.hpp"
#include "ui/compare/comparison.hpp"
#include "ui/desk.hpp"
#include "ui/panels/banners.hpp"
#include "ui/panels/inspector_panel.hpp"
#include "ui/shell/frame_log.hpp"
#include "ui/shell/panes.hpp"
#include "ui/state/files.hpp"

namespace gridlens::ui {
namespace {

// Before scaling.
constexpr float kHeadingHeight = 50, kRoomForThreads = 640, kAccessesHeight = 340, kLeastPictureHeight = 240;

Side sideOf(const Context& context) { return context.mainSide == nullptr ? Side::Main : Side::Other; }

const char* placeOf(const Context& context) {
  return context.comparison.arrangement.left == sideOf(context) ? "left" : "right";
}

std::pair<std::string, Color> verdictOfSide(const Context& context) {
  const Results& results = context.results();
  const render::Palette& colors = context.colors;
  if (results.problem) return {results.problem->diagnostics.empty() ? "cannot run" : "does not compile", colors.error};
  if (!results.report || context.view().hidden) return {};
  return verdictOf(*results.report, colors);
}

void drawHeadingButtons(Context& context) {
  const Widgets& widgets = context.widgets;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {context.px(7), context.px(2)});
  const float width = widgets.buttonWidth("swap") + context.px(4) + widgets.buttonWidth("×");
  ImGui::SetCursorPos({ImGui::GetWindowWidth() - context.px(10) - width, context.px(6)});
  actionButton(context, ActionId::SwapSides, "swap", fmt::format("swap {}", placeOf(context)));
  ImGui::SameLine(0, context.px(4));
  if (widgets.button("×", false, fmt::format("close {}", placeOf(context))))
    context.workspace.attempt([&] { context.comparison.keep(opposite(sideOf(context))); });
  widgets.tip("Close this side, and go on with the other");
  ImGui::PopStyleVar();
}

void drawHeading(Context& context, const SideLabel& label) {
  const Widgets& widgets = context.widgets;
  const render::Palette& colors = context.colors;
  Arrangement& sides = context.comparison.arrangement;
  const bool isEdited = sides.edited == sideOf(context);
  const ImVec2 corner = ImGui::GetWindowPos(), size = ImGui::GetWindowSize();
  ImGui::SetCursorPos({0, 0});
  ImGui::SetNextItemAllowOverlap();
  if (ImGui::InvisibleButton("choose", size)) sides.edited = sideOf(context);
  nameItem(fmt::format("{} heading", placeOf(context)));
  widgets.tip(fmt::format("{}\n{}{}", label.headline, label.detail, isEdited ? "" : "\nClick to work on this side."));
  ImGui::PushClipRect(corner, corner + size, false);
  fillArea({corner, corner + size}, isEdited || ImGui::IsItemHovered() ? colors.card : colors.panel);
  fillArea({corner + ImVec2{0, size.y - (isEdited ? ImTrunc(context.px(2)) : 1)}, corner + size},
           isEdited ? colors.accent : colors.border);
  ImGui::PopClipRect();
  const auto [verdict, color] = verdictOfSide(context);
  const float left = context.px(14), end = size.x - context.px(12) - widgets.widthOf(verdict, Font::Small);
  widgets.fitText(corner + ImVec2{left, context.px(7)}, size.x - context.px(104), label.headline, colors.text,
                  Font::Strong);
  widgets.fitText(corner + ImVec2{left, context.px(29)}, end - left - context.px(10), label.detail, colors.muted,
                  Font::Small);
  widgets.fitText(corner + ImVec2{end, context.px(29)}, size.x, verdict, color, Font::Small);
  drawHeadingButtons(context);
}

bool hasRoomForThreads(const Context& context, float width) {
  const auto& run = context.results().run;
  return width >= context.px(kRoomForThreads) ||
         (run && run->launch().buffers.size() < 2 && !context.player.animates());
}

void drawPicture(Desk& desk) {
  Context& context = desk.context;
  const render::View before = context.view();
  context.view().showThreads = context.look.threadsAreShown;
  desk.picture.draw(context);
  context.view().showThreads = before.showThreads;
  // While a block plays, each side's cameras follow its own block.
  const bool isSteered = ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
                         (ImGui::IsAnyMouseDown() || ImGui::GetIO().MouseWheel != 0);
  if (context.player.animates() && !isSteered) context.comparison.keepCamerasApart(sideOf(context), before);
}

// Across both sides, so that these keep one size and layout. Returns their height; the rest of the pane gets covered.
float drawBannersOfBoth(Context& left, Context& right, ImRect area) {
  float height = 0;
  pane("banners", area, kFixed, [&] {
    const float top = ImGui::GetCursorPosY();
    for (Context* side : {&left, &right}) {
      ImGui::PushID(side);
      drawBanners(*side, side == &left ? "Left: " : "Right: ");
      ImGui::PopID();
    }
    if (ImGui::GetCursorPosY() > top) height = ImGui::GetCursorPosY() + left.px(4);
  });
  return height;
}

}  // namespace

bool showsBothAccesses(const Context& context) {
  return context.comparison.isOpen() && context.inspector.page == Page::Memory && !context.view().hidden;
}

void linkCanvases(Context& main, Context& other) {
  if (!main.results().run || !other.results().run) return;
  for (const auto& [from, to] : {std::pair{&main, &other}, {&other, &main}}) {
    to->canvas.shareScale(&from->canvas);
    if (const render::Target& hovered = from->canvas.hovered())
      to->canvas.pointAt(counterpart(hovered, *from->results().run, *to->results().run));
  }
}

void CompareView::relabel(const Context& main, const Context& other) {
  const auto &first = main.results().run, &second = other.results().run;
  if (!first || !second) {
    labels_[0] = {fileName(main.document().path())};
    labels_[1] = {fileName(other.document().path())};
    told_[0].reset();
  } else if (told_[0].lock() != first->trace || told_[1].lock() != second->trace) {
    labels_[0] = labelOf(*first, *second);
    labels_[1] = labelOf(*second, *first);
    told_[0] = first->trace;
    told_[1] = second->trace;
  }
}

void CompareView::drawSide(Desk& desk, Desk& edited, ImRect area) {
  Context& context = desk.context;
  ImGui::PushID(&desk);
  if (&desk != &edited) context.inspector.hoveredLine.reset();
  context.inspector.page = edited.context.inspector.page;
  pane("heading", cutTop(area, context.px(kHeadingHeight)), kFixed,
       [&] { drawHeading(context, labels_[static_cast<int>(sideOf(context))]); });
  const ImRect progress = cutBottom(area, TimelinePanel::heightOfProgress(edited.context));
  // On a short screen they take the picture's place, rather than leave one that is too small to read.
  const bool fitsBoth = area.GetHeight() > context.px(kAccessesHeight + kLeastPictureHeight);
  const float wanted = fitsBoth ? context.px(kAccessesHeight) : area.GetHeight();
  const ImRect accesses = cutBottom(area, showsBothAccesses(context) ? wanted : 0);
  pane("picture", area, kFixed, [&] { drawPicture(desk); });
  nameRectangle(fmt::format("{} picture", placeOf(context)), area.Min, area.Max);
  fillArea(accesses, context.colors.panel);
  pane("accesses", accesses, 0, [&] { drawInspectorPanel(context); });
  edited.context.inspector.page = context.inspector.page;
  pane("progress", progress, kFixed, [&] { desk.timeline.drawProgress(context, edited.context.player); });
  nameRectangle(fmt::format("{} progress", placeOf(context)), progress.Min, progress.Max);
  ImGui::PopID();
}

void CompareView::draw(Desk& main, Desk& other, ImRect area) {
  const Arrangement sides = main.context.comparison.arrangement;
  Desk& edited = sides.edited == Side::Main ? main : other;
  Context& context = edited.context;
  Desk &left = sides.left == Side::Main ? main : other, &right = sides.left == Side::Main ? other : main;
  relabel(main.context, other.context);
  context.look.threadsAreShown = sides.showsThreads.value_or(hasRoomForThreads(main.context, area.GetWidth() / 2) &&
                                                             main.context.view().showThreads);
  cutTop(area, drawBannersOfBoth(left.context, right.context, area));
  const float cards = edited.findings.height(context, area.GetHeight() * 0.7F);
  const ImRect findings = cutBottom(area, cards);
  const ImRect figures = cutBottom(area, figures_.arrange(context, area.GetWidth()));
  const ImRect timeline = cutBottom(area, TimelinePanel::height(context));
  drawSide(left, edited, cutLeft(area, area.GetWidth() / 2));
  fillArea(cutLeft(area, 1), context.colors.border);
  drawSide(right, edited, area);
  pane("timeline", timeline, kFixed, [&] { edited.timeline.draw(context); });
  pane("figures", figures, kFixed, [&] { figures_.draw(context); });
  pane("findings", findings, cards > 1 && edited.findings.scrolls() ? 0 : kFixed,
       [&] { edited.findings.draw(context); });
}

}  // namespace gridlens::ui
