#include "ui/shell/frame_log.hpp"

#include <fmt/format.h>
#include <glad/glad.h>
#include <imgui_internal.h>

#include <cmath>
#include <filesystem>
#include <map>
#include <span>

#include "render/picture.hpp"
#include "ui/state/files.hpp"

namespace gridlens::ui {
namespace {

using Place = FrameLog::Place;
using GlyphsByCorner = std::map<std::pair<float, float>, std::pair<const ImFontGlyph*, ImFontBaked*>>;

GlyphsByCorner glyphsOfAtlas() {
  GlyphsByCorner glyphs;
  auto& pool = ImGui::GetIO().Fonts->Builder->BakedPool;
  for (int i = 0; i < pool.Size; ++i)
    for (const ImFontGlyph& glyph : pool[i].Glyphs)
      if (glyph.Visible && !pool[i].WantDestroy) glyphs[{glyph.U0, glyph.V0}] = {&glyph, &pool[i]};
  return glyphs;
}

// Extends the last text if the glyph follows it on its line, else starts another.
void addGlyph(std::vector<Place>& texts, ImVec2 corner, const ImFontGlyph& glyph, ImFontBaked& font) {
  const ImVec2 pen{corner.x - glyph.X0, corner.y - glyph.Y0};
  const float space = font.GetCharAdvance(' ');
  const float gap = texts.empty() ? -FLT_MAX : pen.x - texts.back().high.x;
  if (gap < -2 || gap > 2.5F * space || std::abs(pen.y - texts.back().low.y) > 1)
    texts.push_back({"", pen, pen});
  else if (gap > space / 2)
    texts.back().name += ' ';
  char utf8[5];
  ImTextCharToUtf8(utf8, glyph.Codepoint);
  texts.back().name += utf8;
  texts.back().high = {pen.x + glyph.AdvanceX, pen.y + font.Size};
}

// Reads the text back from the triangles, so that it is what was drawn, by whichever code.
std::vector<Place> textsOf(const ImDrawData& frame) {
  const GlyphsByCorner glyphs = glyphsOfAtlas();
  std::vector<Place> texts;
  for (const ImDrawList* list : frame.CmdLists) {
    for (const ImDrawCmd& command : list->CmdBuffer) {
      for (unsigned i = 0; i + 6 <= command.ElemCount; i += 3) {
        const ImDrawIdx* index = list->IdxBuffer.Data + command.IdxOffset + i;
        if (index[0] != index[3]) continue;
        const ImDrawVert& corner = list->VtxBuffer.Data[command.VtxOffset + index[0]];
        const auto found = glyphs.find({corner.uv.x, corner.uv.y});
        if (found != glyphs.end() && ImRect(command.ClipRect).Contains(corner.pos))
          addGlyph(texts, corner.pos, *found->second.first, *found->second.second);
      }
    }
  }
  return texts;
}

std::string linesOf(std::string_view kind, const std::vector<Place>& places) {
  std::string lines;
  for (const auto& [name, low, high] : places)
    lines += fmt::format("{} {:.0f} {:.0f} {:.0f} {:.0f} {}\n", kind, low.x, low.y, high.x, high.y, name);
  return lines;
}

render::Image pixelsOf(const ImDrawData& frame) {
  const ImVec2 size = frame.DisplaySize * frame.FramebufferScale;
  render::Image image{static_cast<int>(size.x), static_cast<int>(size.y)};
  std::vector<render::Color> upwards(static_cast<size_t>(image.width) * image.height);
  glReadPixels(0, 0, image.width, image.height, GL_RGBA, GL_UNSIGNED_BYTE, upwards.data());
  for (auto end = upwards.end(); end != upwards.begin(); end -= image.width)
    for (const render::Color color : std::span(end - image.width, end)) image.pixels.push_back(color | render::rgb(0));
  return image;
}

}  // namespace

bool FrameLog::wantsPicture() const { return std::filesystem::exists(folder_ + "/want-picture"); }

void FrameLog::write(const ImDrawData& frame) {
  if (wantsPicture()) {
    render::writePng(pixelsOf(frame), folder_ + "/frame.png");
    std::filesystem::remove(folder_ + "/want-picture");
  }
  writeAtomically(folder_ + "/frame.txt",
                  fmt::format("{}\n{}{}", ++frames_, linesOf("text", textsOf(frame)), linesOf("place", places_)));
  places_.clear();
}

void nameRectangle(std::string_view name, ImVec2 low, ImVec2 high) {
  if (auto* log = static_cast<FrameLog*>(ImGui::GetIO().UserData)) log->add(name, low, high);
}

void nameItem(std::string_view name) {
  if (ImGui::IsItemVisible()) nameRectangle(name, ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
}

}  // namespace gridlens::ui
