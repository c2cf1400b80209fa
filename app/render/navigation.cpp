#include "render/navigation.hpp"

#include <imgui.h>

#include <cmath>

namespace gridlens::render {
namespace {

constexpr double kReadableCell = 44;
constexpr double kWheelZoom = 1.3;

Camera goalOf(const Frame& frame, const View& view) {
  const auto goal = view.cameras.find(frame.panel->key);
  return goal == view.cameras.end() ? Camera{} : clamped(goal->second, frame);
}

// The corners of the elements that lie together with the first.
std::optional<std::pair<Spot, Spot>> clusterOf(const Sheet& sheet, const ElementSet& elements) {
  constexpr int64_t kReach = 48;
  constexpr size_t kMostChunks = 1024;
  std::optional<std::pair<Spot, Spot>> box;
  for (const ElementSet::Chunk& chunk :
       std::span(elements.chunks()).first(std::min(elements.chunks().size(), kMostChunks)))
    for (uint32_t bits = chunk.bits; bits != 0; bits &= bits - 1) {
      const auto spot = spotOf(sheet, chunk.index * 32 + std::countr_zero(bits));
      if (!spot) continue;
      const auto [from, to] = box.value_or(std::pair(*spot, *spot));
      const Spot low{std::min(from.x, spot->x), std::min(from.y, spot->y)};
      const Spot high{std::max(to.x, spot->x), std::max(to.y, spot->y)};
      if (high.x - low.x < kReach && high.y - low.y < kReach) box = {low, high};
    }
  return box;
}

void select(const Board& board, View& view, const std::optional<Hit>& hit) {
  view.selection = hit ? board.targetOf(*hit) : Target{};
  if (view.selection.block) view.focus = board.stage->launch().grid.placeOf(*view.selection.block);
}

}  // namespace

void Navigation::startFrame(float seconds) {
  // After a sleep the first step must not be the whole way.
  easing_ = 1 - std::exp(-16.0 * std::min(seconds, moving_ ? 0.1F : 0.02F));
  moving_ = false;
}

Camera Navigation::cameraOf(const Frame& frame, const View& view) {
  const Camera goal = goalOf(frame, view);
  Camera& camera = cameras_.try_emplace(frame.panel->key, goal).first->second;
  camera = eased(camera, goal, easing_);
  moving_ |= camera != goal;
  return clamped(camera, frame);
}

void Navigation::zoom(const PlacedPanel& placed, View& view, Point about, double factor) {
  if (placed.volume)
    view.orbit.zoom = std::clamp(view.orbit.zoom * static_cast<float>(factor), 0.5F, 16.0F);
  else
    view.cameras[placed.panel().key] = zoomedAt(goalOf(placed.frame, view), placed.frame, about, factor);
  moving_ = true;
}

void Navigation::drag(const PlacedPanel& placed, View& view, float scale) {
  const ImGuiIO& io = ImGui::GetIO();
  const Point by{io.MouseDelta.x, io.MouseDelta.y};
  if (by.x == 0 && by.y == 0) return;
  moving_ = true;
  if (!placed.volume) {
    const std::string& key = placed.panel().key;
    view.cameras[key] = cameras_[key] = panned(clamped(cameras_[key], placed.frame), placed.frame, by);
  } else if (io.KeyShift || ImGui::IsMouseDown(ImGuiMouseButton_Right)) {
    view.orbit.spread = std::clamp(view.orbit.spread + (by.x - by.y) / (300 * scale), 0.0F, 1.0F);
  } else {
    view.orbit.yaw += by.x / (130 * scale);
    view.orbit.pitch = std::clamp(view.orbit.pitch + by.y / (130 * scale), -1.55F, 1.55F);
  }
}

std::optional<Hit> Navigation::handleMouse(const Board& board, View& view, float scale) {
  const ImGuiIO& io = ImGui::GetIO();
  const Point mouse{io.MousePos.x, io.MousePos.y};
  const PlacedPanel* under = ImGui::IsItemHovered() ? board.panelNear(mouse) : nullptr;
  if (ImGui::IsItemActivated()) dragged_ = under != nullptr ? under->panel().key : "";
  const auto isDragging = [](ImGuiMouseButton button) { return ImGui::IsMouseDragging(button); };
  if (ImGui::IsItemActive() && std::ranges::any_of(std::array{0, 1, 2}, isDragging)) {
    for (const PlacedPanel& placed : board.panels)
      if (placed.panel().key == dragged_) drag(placed, view, scale);
    return std::nullopt;
  }

  const auto element = under != nullptr ? under->elementAt(mouse) : std::nullopt;
  std::optional<Hit> hit = element ? std::optional(Hit{under, *element}) : std::nullopt;
  if (hit && !board.targetOf(*hit)) hit.reset();
  const bool stayed = io.MouseDragMaxDistanceSqr[0] < io.MouseDragThreshold * io.MouseDragThreshold;
  if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(0) && stayed && io.MouseClickedLastCount[0] == 1) {
    select(board, view, hit);
    moving_ = true;
  }
  if (under == nullptr) return hit;
  ImGui::SetItemKeyOwner(ImGuiKey_MouseWheelY);
  if (io.MouseWheel != 0) zoom(*under, view, mouse, std::pow(kWheelZoom, io.MouseWheel));
  if (ImGui::IsMouseDoubleClicked(0) && under->volume) view.orbit = {.spread = view.orbit.spread};
  if (ImGui::IsMouseDoubleClicked(0) && !under->volume) {
    const bool isHome = goalOf(under->frame, view).zoom == 1;
    zoom(*under, view, mouse, isHome ? std::max(kReadableCell * scale / under->mapping.cell(), 3.0) : 1e-12);
  }
  return hit;
}

void Navigation::reveal(const Stage& stage, View& view) const {
  if (!flight_ || flight_->first < 0 || flight_->first >= std::ssize(stage.trace().arrays)) return;
  if (view.enlarged != stage.trace().arrays[flight_->first].name) view.enlarged.clear();
  view.cubes = false;
}

void Navigation::serveRequests(const Board& board, View& view, float scale) {
  if (const PlacedPanel* main = board.mainPanel(); main != nullptr && zoom_ != 1) {
    const auto selected = board.elementOf(*main, view.selection);
    const auto rect = selected ? main->rectOf(*selected) : std::nullopt;
    zoom(*main, view, rect.value_or(main->frame.home).centre(), zoom_);
  }
  if (const PlacedPanel* placed = flight_ ? board.find(Panel::Kind::Buffer, flight_->first) : nullptr) {
    const auto box = clusterOf(placed->panel().sheet, flight_->second);
    view.cameras[placed->panel().key] =
        box ? showing(placed->frame, box->first, box->second, kReadableCell * scale) : Camera{};
    moving_ = true;
  }
  flight_.reset();
  zoom_ = 1;
}

}  // namespace gridlens::render
