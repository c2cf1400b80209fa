#include "render/canvas.hpp"

#include <imgui.h>

#include <cmath>

#include "render/cube_renderer.hpp"
#include "render/labels.hpp"
#include "render/legend.hpp"
#include "render/loader.hpp"
#include "render/navigation.hpp"
#include "render/spotlight.hpp"
#include "render/tooltip.hpp"

namespace gridlens::render {
namespace {

constexpr std::chrono::milliseconds kSliceOfWork{10};
constexpr float kMargin = 14;

std::vector<const Panel*> panelsInView(const Stage& stage, const View& view) {
  const bool alone = std::ranges::count(stage.panels(), view.enlarged, &Panel::key) != 0;
  std::vector<const Panel*> panels;
  for (const Panel& panel : stage.panels())
    if (panel.isBuffer() ? !alone || panel.key == view.enlarged : view.showThreads) panels.push_back(&panel);
  return panels;
}

uint focusOf(const Stage& stage, const View& view) {
  const Dim3 grid = stage.launch().grid;
  Dim3 place;
  for (int axis = 0; axis < 3; ++axis) place[axis] = std::min(view.focus[axis], std::max(grid[axis], 1U) - 1);
  return static_cast<uint>(grid.numberOf(place));
}

struct Renderers {
  SheetRenderer sheet;
  CubeRenderer cubes;
};

}  // namespace

struct Canvas::State {
  explicit State(DeviceUpload upload) : loader(std::move(upload)) {}

  void place(const std::vector<const Panel*>& panels, const View& view, Rect area, float scale);
  void paint(const View& view, const Tools& tools);
  Drawn drawCells(const PlacedPanel& placed, const View& view, const Tools& tools);
  void handleName(const Panel& panel, Rect name, View& view, const Theme& theme);
  void drawSheet(ImGuiPainter& painter, const PlacedPanel& placed, const View& view, const Tools& tools);
  void drawLabels(Painter& painter, const PlacedPanel& placed, View& view, const Theme& theme);
  void drawSpotlight(Painter& painter, const Target& target, Color color, bool withLines);
  void drawStage(ImGuiPainter& painter, View& view, Rect area, const Tools& tools);

  Shaders shaders;
  Loader loader;
  Navigation navigation;
  std::map<std::string, Renderers> renderers;
  std::shared_ptr<const Stage> stage;  // Keeps the board's panels alive.
  Board board;
  Target hovered, pointed;
  Target lit;  // Whichever of those two is set.
  bool unfinished = false;
};

void Canvas::State::place(const std::vector<const Panel*>& panels, const View& view, Rect area, float scale) {
  for (const Frame& frame : layOut(panels, stage->content().placements, area, scale)) {
    if (frame.slot.empty() || frame.home.empty()) continue;
    PlacedPanel placed{frame, Mapping(frame, navigation.cameraOf(frame, view))};
    placed.block = focusOf(*stage, view);
    if (view.cubes && frame.panel->isBuffer() && stage->arrayOf(*frame.panel).shape.size.z > 1)
      placed.volume.emplace(stage->arrayOf(*frame.panel).shape.size, stage->launch().block, view.orbit, frame.slot);
    board.panels.push_back(std::move(placed));
  }
}

void Canvas::State::paint(const View& view, const Tools& tools) {
  const ColorMode mode = stage->possibleMode(loader.mode());
  for (PlacedPanel& placed : board.panels) {
    // The Block panel follows the pointer into other blocks.
    placed.block = lit.block.value_or(focusOf(*stage, view));
    placed.paint = stage->paintOf(placed.panel(), mode, tools.theme.colors, placed.block);
    Coloring& coloring = placed.paint.coloring;
    const double cell = (placed.volume ? placed.volume->cellSize : placed.mapping.cell()) * tools.density;
    if (!placed.panel().isBuffer()) {
      // Blocks keep the hues that they have in the data.
      coloring.shiftX = board.mainPanel()->paint.coloring.shiftX;
      coloring.shiftY = board.mainPanel()->paint.coloring.shiftY;
    }
    if (placed.panel().kind != Panel::Kind::Block)
      coloring = withDetail(coloring, stage->launch(), placed.panel(), cell);
  }
}

Drawn Canvas::State::drawCells(const PlacedPanel& placed, const View& view, const Tools& tools) {
  const Panel& panel = placed.panel();
  const uint perBlock = stage->perBlock();
  const bool fromLaunch = lit.block && !lit.cell;
  if (placed.volume) {
    LitCubes cubes;
    if (fromLaunch && panel.isOutput) cubes = {lit.thread.value_or(*lit.block * perBlock), lit.thread ? 1 : perBlock};
    if (const auto element = board.elementOf(placed, lit ? lit : view.selection))
      cubes.cell = static_cast<uint>(*element + panel.sheet.before);
    return renderers[panel.key].cubes.draw(tools, placed.paint, *placed.volume, cubes);
  }
  Emphasis emphasis{.group = panel.kind == Panel::Kind::Block ? 32 : perBlock, .spaced = !panel.isBuffer()};
  if (panel.kind == Panel::Kind::Grid) emphasis.group = kNone;
  const bool oneOfMany = stage->launch().grid.count() > 1 && board.find(Panel::Kind::Block) != nullptr;
  const bool isSpotlit = lit.block || view.selection.block == placed.block;
  if (oneOfMany && (panel.isBuffer() ? panel.isOutput : panel.kind == Panel::Kind::Grid && !isSpotlit))
    emphasis.outlined = placed.block;
  if (oneOfMany && panel.isOutput && panel.isBuffer() && fromLaunch && !lit.thread) emphasis.lit = *lit.block;
  return renderers[panel.key].sheet.draw(tools, placed.paint, placed.mapping, emphasis);
}

void Canvas::State::handleName(const Panel& panel, Rect name, View& view, const Theme& theme) {
  const bool hasCompany = std::ranges::count_if(stage->panels(), &Panel::isBuffer) > 1;
  const ImVec2 mouse = ImGui::GetMousePos();
  if (panel.isBuffer() && hasCompany && ImGui::IsItemHovered() &&
      name.grown(4 * theme.scale).contains({mouse.x, mouse.y})) {
    const bool alone = view.enlarged == panel.key;
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    showTooltip({{alone ? "Click to show all buffers" : "Click to show this buffer alone"}}, theme);
    if (ImGui::IsMouseClicked(0)) view.enlarged = alone ? "" : panel.key;
    unfinished |= ImGui::IsMouseClicked(0);
  }
}

void Canvas::State::drawSheet(ImGuiPainter& painter, const PlacedPanel& placed, const View& view, const Tools& tools) {
  if (!loader.store().holds(placed.paint.planes)) {
    painter.text(placed.shown().centre(), "Too large for this OpenGL", {Face::Text, kTextSize, painter.colors().muted},
                 kCentred);
  } else if (!placed.shown().empty()) {
    const Drawn drawn = drawCells(placed, view, tools);
    unfinished |= !drawn.complete;
    painter.image(drawn.rect, drawn.texture);
  }
}

void Canvas::State::drawLabels(Painter& painter, const PlacedPanel& placed, View& view, const Theme& theme) {
  handleName(placed.panel(), drawHeading(painter, *stage, placed), view, theme);
  drawCellTexts(painter, *stage, placed, view.cellText);
  drawAxes(painter, *stage, placed, board.elementOf(placed, lit ? lit : view.selection));
}

void Canvas::State::drawSpotlight(Painter& painter, const Target& target, Color color, bool withLines) {
  constexpr size_t kMostRings = 512;
  Spotlight spotlight(board, target);
  const uint perBlock = stage->perBlock();
  for (const PlacedPanel& placed : board.panels) {
    if (target.cell || !target.block || !placed.paint.planes.lowest || placed.volume) continue;
    SheetRenderer& renderer = renderers[placed.panel().key].sheet;
    // Where cells are smaller than pixels, the block stands in for its thread.
    if (target.thread && !renderer.samples())
      spotlight.addWritten(placed, renderer.writtenBy(*target.thread, 1, kMostRings), false);
    else if (renderer.isFar())
      spotlight.addWritten(placed, renderer.writtenBy(*target.block * perBlock, perBlock, SIZE_MAX), true);
  }
  spotlight.draw(painter, color, withLines);
}

void Canvas::State::drawStage(ImGuiPainter& painter, View& view, Rect area, const Tools& tools) {
  const Theme& theme = tools.theme;
  if (!loader.busy()) navigation.reveal(*stage, view);
  const auto panels = panelsInView(*stage, view);
  auto marks = markLegend(panels, theme.colors);
  if (std::ranges::count(panels, view.enlarged, &Panel::key) != 0)
    marks.push_back({.before = "Click its name to see all buffers."});
  Rect sheets = area;
  // The colours have a line of their own, since their words change with the zoom and the layout must not.
  const float colorsHeight = legendHeight(painter, {{}}, area.width());
  if (view.showLegend) sheets.bottom -= colorsHeight + legendHeight(painter, marks, area.width());
  place(panels, view, sheets, theme.scale);

  const auto hit = navigation.handleMouse(board, view, theme.scale);
  if (!loader.busy()) navigation.serveRequests(board, view, theme.scale);
  hovered = hit ? board.targetOf(*hit) : Target{};
  lit = hovered ? hovered : board.refreshed(pointed);
  if (!loader.busy()) view.selection = board.refreshed(view.selection);
  paint(view, tools);

  for (const PlacedPanel& placed : board.panels) drawSheet(painter, placed, view, tools);
  for (const PlacedPanel& placed : board.panels) drawLabels(painter, placed, view, theme);
  if (const PlacedPanel* main = board.mainPanel(); view.showLegend && main != nullptr) {
    drawLegend(painter, marks, {area.left, sheets.bottom, area.right, area.bottom});
    drawLegend(painter, colorLegend(*stage, loader.mode(), main->paint.coloring),
               {area.left, area.bottom - colorsHeight, area.right, area.bottom});
  }
  drawSpotlight(painter, board.refreshed(view.selection), theme.colors.text, !lit);
  drawSpotlight(painter, lit, theme.colors.text, true);
  if (hit)
    showTooltip(describe(*stage, hit->placed->panel(), hit->placed->paint, hit->element), theme,
                hovered.cell.has_value());
}

Canvas::Canvas(DeviceUpload upload) : state_(std::make_unique<State>(std::move(upload))) {}

Canvas::~Canvas() = default;

void Canvas::show(Content content) { state_->loader.offer(std::move(content)); }

void Canvas::draw(View& view, const Theme& theme, Point size) {
  State& state = *state_;
  const ImGuiIO& io = ImGui::GetIO();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const Rect area =
      Rect::at({std::round(corner.x), std::round(corner.y)}, {std::max(size.x, 1.0F), std::max(size.y, 1.0F)});
  ImGui::PushID(this);
  ImGui::InvisibleButton("canvas", {area.width(), area.height()}, ImGuiButtonFlags_MouseButtonMask_);
  ImGui::PopID();

  const TargetKeeper keeper;
  const Deadline deadline = std::chrono::steady_clock::now() + kSliceOfWork;
  state.loader.advance(view.colorMode, deadline);
  state.navigation.startFrame(io.DeltaTime);
  state.stage = state.loader.stage();
  state.board = {state.stage.get()};
  state.hovered = {};
  state.unfinished = false;

  ImGuiPainter painter(theme, ImGui::GetWindowDrawList());
  painter.pushClip(area);
  painter.clear(theme.colors.canvas);
  if (state.stage)
    state.drawStage(
        painter, view, area.grown(-std::round(kMargin * theme.scale)),
        {state.shaders, state.loader.store(), theme, io.DisplayFramebufferScale.x, deadline, ImGui::GetTime()});
  painter.popClip();
  // A renderer holds on to the planes that it drew last.
  std::erase_if(state.renderers, [&](const auto& entry) {
    return std::ranges::none_of(state.board.panels,
                                [&](const PlacedPanel& placed) { return placed.panel().key == entry.first; });
  });
}

bool Canvas::animating() const {
  return state_->loader.busy() || state_->unfinished || (state_->stage && state_->navigation.moving());
}

const Target& Canvas::hovered() const { return state_->hovered; }

void Canvas::pointAt(const Target& target) { state_->pointed = target; }

void Canvas::flyTo(int array, const ElementSet& elements) { state_->navigation.flyTo(array, elements); }

void Canvas::zoomBy(double factor) { state_->navigation.zoomBy(factor); }

std::optional<Rect> Canvas::rectOf(Cell cell) const { return state_->board.rectOf(cell); }

std::optional<Rect> Canvas::rectOfThread(uint32_t thread) const { return state_->board.rectOfThread(thread); }

std::optional<Color> Canvas::colorOfThread(uint32_t thread) const {
  const PlacedPanel* main = state_->board.mainPanel();
  if (main == nullptr || state_->loader.mode() >= ColorMode::Value) return std::nullopt;
  return colorOf(main->paint.coloring, thread, 0, 0);
}

std::optional<Rect> Canvas::rectOfBlock(uint32_t block) const { return state_->board.rectOfBlock(block); }

}  // namespace gridlens::render
