#include "render/picture_maker.hpp"

#include <imgui.h>

#include <cmath>

#include "base/error.hpp"
#include "model/replay.hpp"
#include "render/timeline_bar.hpp"

namespace gridlens::render {
namespace {

constexpr float kSide = 16, kBar = 26, kCodeLine = 30, kSentence = 30;

// Returns its height.
float drawTitle(Painter& painter, const PictureOptions& options) {
  if (options.title.empty() && options.subtitle.empty()) return 0;
  Point at{painter.scaled(kSide), painter.scaled(28)};
  at.x += painter.text(at, options.title, {Face::Strong, kTitleSize + 3, painter.colors().text}, kLeft);
  painter.text(at + Point{painter.scaled(16), painter.scaled(1.5F)}, options.subtitle,
               {Face::Code, kCodeSize + 1, painter.colors().muted}, kLeft);
  return std::round(painter.scaled(40));
}

bool plays(const Playback& playback) { return playback.replay || playback.gridShare; }

float scaleFor(const PictureOptions& options) {
  if (options.scale > 0) return options.scale;
  const float fitting = std::min(options.width / 1280.0F, options.height / 720.0F);
  // An animation has more to fit in.
  const float boost = options.playback.follows() ? 1.05F : 1.5F;
  return fitting < 1 ? std::clamp(fitting * boost, 0.6F, 1.0F) : std::floor(fitting * 4) / 4;
}

PictureOptions checked(const PictureOptions& options) {
  const auto [shorter, longer] = std::minmax(options.width, options.height);
  if (shorter < kMinPictureSide || longer > kMaxPictureSide)
    fail("a picture of {}x{} is not possible: each side must be from {} to {} pixels", options.width, options.height,
         kMinPictureSide, kMaxPictureSide);
  return options;
}

// Without its indentation.
std::string_view lineOf(std::string_view text, int line) {
  for (; line > 1 && !text.empty(); --line) text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  text = text.substr(0, text.find('\n'));
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

}  // namespace

PictureMaker::PictureMaker(const Content& content, View view, const PictureOptions& options, const DeviceUpload& upload)
    : options_(checked(options)),
      content_(content),
      view_(std::move(view)),
      gui_(options.width, options.height, options.dark, scaleFor(options)),
      canvas_(upload) {
  canvas_.show(content);
  ImGui::GetIO().DeltaTime = 1;  // Cameras get to their goals in few frames.
}

void PictureMaker::drawFooter(Painter& painter, Rect area) const {
  const Palette& colors = painter.colors();
  const float lineTop = area.top + painter.scaled(kBar + 8), sentenceTop = lineTop + painter.scaled(kCodeLine);
  drawTimeline(painter, {area.left, area.top, area.right, area.top + std::round(painter.scaled(kBar))},
               options_.playback);
  drawSentence(painter, {area.left, options_.playback.follows() ? sentenceTop : lineTop, area.right, area.bottom},
               sentence_);
  const auto step = stepOf(options_.playback);
  if (!step) return;
  const ptx::Kernel& kernel = *content_.launch->kernel;
  const Rect line{area.left, lineTop, area.right, sentenceTop - painter.scaled(4)};
  painter.fill(line, faded(colors.accentFill, 0.55F), painter.scaled(4));
  painter.pushClip(line);
  Point at = line.point(0, 0.5F) + Point{painter.scaled(8), 0};
  at.x += painter.text(at, fmt::to_string(step->line), {Face::Code, kCodeSize + 1, colors.muted}, kLeft);
  painter.text(at + Point{painter.scaled(14), 0},
               step->file == kernel.location.file ? lineOf(options_.source, step->line) : kernel.files[step->file],
               {Face::Code, kCodeSize + 1, colors.text}, kLeft);
  painter.popClip();
}

Rect PictureMaker::drawSurround(Painter& painter) const {
  Rect area{0, drawTitle(painter, options_), static_cast<float>(options_.width), static_cast<float>(options_.height)};
  if (!plays(options_.playback)) return area;
  const float bottom = area.bottom, side = std::round(painter.scaled(kSide));
  area.bottom -= std::round(painter.scaled(kBar + 14 + kSentence + (options_.playback.follows() ? kCodeLine : 0)));
  drawFooter(painter, {side, area.bottom + std::round(painter.scaled(5)), area.right - side, bottom});
  return area;
}

void PictureMaker::draw(const Playback& playback) {
  const bool isNew = sentence_.empty() || stretchOf(playback) != stretchOf(options_.playback);
  options_.playback = playback;
  if (isNew && content_.trace) sentence_ = sentenceOf(playback, *content_.trace);
  canvas_.play(playback);
  do {
    gui_.frame([&] {
      ImGuiPainter painter(gui_.theme(), ImGui::GetWindowDrawList());
      const Rect area = drawSurround(painter);
      ImGui::SetCursorPos({0, area.top});
      canvas_.draw(view_, gui_.theme(), area.size());
    });
  } while (canvas_.animating());
}

void PictureMaker::repaint(Painter& painter) {
  drawSurround(painter);
  canvas_.repaint(painter, view_);
}

}  // namespace gridlens::render
