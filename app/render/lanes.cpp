#include "render/lanes.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "render/coloring.hpp"

namespace gridlens::render {
namespace {

using analysis::kBankBytes, analysis::kBanks, analysis::kSectorBytes, analysis::Request;

// Before scaling, from the top.
constexpr float kLabel = 18, kLanesEnd = kLabel + 14, kTargets = kLanesEnd + 46, kSector = 22, kTallestStack = 96;
constexpr float kBesidesTargets = kTargets + kLabel + 2;
constexpr uint32_t kLanes = 32;

// For each bank, the different words that lanes ask of it.
std::array<std::set<int64_t>, kBanks> wordsOf(const Request& request) {
  std::array<std::set<int64_t>, kBanks> words;
  for (const Request::Lane& lane : request.lanes)
    for (int64_t word = lane.offset / kBankBytes; word * kBankBytes < lane.offset + request.bytes; ++word)
      words[word % kBanks].insert(word);
  return words;
}

struct Stacks {
  size_t tallest = 1;
  float step = 0;  // The height of a word.
};

Stacks stacksOf(const Painter& painter, const Request& request, Rect room) {
  constexpr float kLeastStep = 2;  // In pixels: a word, and the gap below it.
  Stacks stacks;
  for (const auto& words : wordsOf(request)) stacks.tallest = std::max(stacks.tallest, words.size());
  const float height = std::min(painter.scaled(kTallestStack), room.height() - painter.scaled(kBesidesTargets));
  const float step = std::min(painter.scaled(14), height / static_cast<float>(stacks.tallest));
  stacks.step = std::floor(std::max(step, kLeastStep));
  return stacks;
}

class LanePicture {
 public:
  LanePicture(Painter& painter, Point corner, float width, const Request& request)
      : painter_(painter), corner_(corner), width_(width), request_(request) {}

  void drawLanes() {
    label(0, fmt::format("lanes of warp {}", request_.warp), "31");
    for (uint32_t lane = 0; lane < kLanes; ++lane) painter_.fill(laneRect(lane), painter_.colors().cell, 0);
    for (const Request::Lane& lane : request_.lanes) painter_.fill(laneRect(lane.lane), colorOf(lane), 0);
  }

  void drawSectors() {
    std::map<int64_t, float> places;  // A little room stands for the sectors that are skipped.
    for (const Request::Lane& lane : request_.lanes)
      for (int64_t sector = lane.sector(); sector * kSectorBytes < lane.offset + request_.bytes; ++sector)
        places[sector] = 0;
    float count = 0;
    for (auto& [sector, place] : places) {
      place = count + (count > 0 && !places.contains(sector - 1) ? 0.3F : 0);
      count = place + 1;
    }
    const float pitch = width_ / std::max(count, 4.0F), top = y(kTargets), bottom = y(kTargets + kSector);
    const auto x = [&](int64_t sector, int64_t byte) {
      return corner_.x + places[sector] * pitch + (pitch - 2) * static_cast<float>(byte) / kSectorBytes;
    };
    for (const auto& [sector, place] : places)
      painter_.fill({x(sector, 0), top, x(sector, kSectorBytes), bottom}, painter_.colors().controlHovered, 0);
    for (const Request::Lane& lane : request_.lanes) {
      const int64_t byte = lane.offset % kSectorBytes;
      const float left = x(lane.sector(), byte);
      const float right = x(lane.sector(), std::min<int64_t>(byte + request_.bytes, kSectorBytes));
      connect(lane, {left, top, std::max(right, left + 1), bottom});
    }
    label(bottom - corner_.y, "32-byte sectors; grey bytes go unused",
          fmt::format("{} sector{}", request_.cost, request_.cost == 1 ? "" : "s"), request_.cost > request_.least);
  }

  void drawBanks(Stacks stacks) {
    const auto words = wordsOf(request_);
    const float height = stacks.step * static_cast<float>(stacks.tallest);
    for (uint32_t bank = 0; bank < kBanks; ++bank)
      painter_.fill(column(bank, y(kTargets), height), painter_.colors().cell, 0);
    for (const Request::Lane& lane : request_.lanes)
      for (int64_t word = lane.offset / kBankBytes; word * kBankBytes < lane.offset + request_.bytes; ++word) {
        const auto& stack = words[word % kBanks];
        const auto depth = static_cast<float>(std::distance(stack.begin(), stack.find(word)));
        const Rect rect = column(word % kBanks, y(kTargets) + depth * stacks.step, std::max(stacks.step - 1, 1.0F));
        if (word == lane.offset / kBankBytes) connect(lane, rect);
        painter_.fill(rect, colorOf(lane), 0);
      }
    label(y(kTargets) + height - corner_.y, "banks 0 to 31",
          request_.ways > 1 ? fmt::format("{}-way conflict", request_.ways) : "no conflict", request_.ways > 1);
  }

 private:
  static Color colorOf(const Request::Lane& lane) { return colorOfRamp(0.15F + 0.85F * lane.lane / (kLanes - 1)); }
  float y(float down) const { return std::round(corner_.y + painter_.scaled(down)); }

  Rect column(int64_t index, float top, float height) const {
    const auto x = [&](int64_t at) { return std::round(corner_.x + width_ * static_cast<float>(at) / kLanes); };
    return {x(index), top, x(index + 1) - 1, top + height};
  }
  Rect laneRect(uint32_t lane) const { return column(lane, y(kLabel), y(kLanesEnd) - y(kLabel)); }

  void connect(const Request::Lane& lane, Rect target) {
    painter_.line(laneRect(lane.lane).point(0.5F, 1), {target.centre().x, y(kTargets)}, faded(colorOf(lane), 0.8F),
                  painter_.scaled(1.2F));
    painter_.fill(target, colorOf(lane), 0);
  }

  // The right text has the first claim.
  void label(float down, const std::string& left, const std::string& right, bool warns = false) {
    const Palette& colors = painter_.colors();
    const Point at = corner_ + Point{0, down + painter_.scaled(kLabel / 2)};
    const float taken = painter_.text(at + Point{width_, 0}, right,
                                      {Face::Strong, kSmallSize - 1, warns ? colors.warning : colors.muted}, kRight);
    const TextStyle style{Face::Text, kSmallSize - 1, colors.muted};
    const bool fits = painter_.measure(left, style) + taken + painter_.scaled(8) <= width_;
    painter_.text(at, fits ? left : left.substr(0, left.find(';')), style, kLeft);
  }

  Painter& painter_;
  Point corner_;
  float width_;
  const Request& request_;
};

}  // namespace

float lanesHeight(const Painter& painter, const Request& request, Rect room) {
  const Stacks stacks = request.isShared ? stacksOf(painter, request, room) : Stacks{1, painter.scaled(kSector)};
  return painter.scaled(kBesidesTargets) + stacks.step * static_cast<float>(stacks.tallest);
}

void drawLanes(Painter& painter, Rect room, const Request& request) {
  LanePicture picture(painter, {room.left, room.top}, room.width(), request);
  picture.drawLanes();
  request.isShared ? picture.drawBanks(stacksOf(painter, request, room)) : picture.drawSectors();
}

}  // namespace gridlens::render
