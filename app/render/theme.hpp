#pragma once

#include <cstdint>

struct ImFont;

namespace gridlens::render {

using Color = uint32_t;  // As ImU32: red in the lowest byte.

constexpr Color rgb(uint32_t hex) { return 0xff000000 | (hex & 0xff) << 16 | (hex & 0xff00) | hex >> 16; }
constexpr Color faded(Color color, float opacity) {
  return (color & 0xffffff) | static_cast<uint32_t>(static_cast<float>(color >> 24) * opacity) << 24;
}

// Saturated colour is kept for the data.
struct Palette {
  bool dark;
  Color canvas, panel, card, control, controlHovered, border;
  Color text, muted, faint;
  Color accent, accentFill;  // For lines and text; behind text.
  Color error, warning, good;
  Color keyword, builtin, number, string, comment;  // Source code.
  Color cell;                                       // A cell that has no colour of its own.
};

const Palette& paletteOf(bool dark);

struct Fonts {
  ImFont* text = nullptr;
  ImFont* strong = nullptr;
  ImFont* code = nullptr;
};

// Adds the built-in fonts to the current ImGui context, `text` as its default. Once for each context.
Fonts loadFonts();

// Font sizes before scaling, as ImGui::PushFont takes them.
constexpr float kSmallSize = 14, kTextSize = 16, kCodeSize = 16, kTitleSize = 20;

struct Theme {
  Palette colors = paletteOf(true);
  Fonts fonts;
  float scale = 1;  // The monitor's scale times the user's zoom.
};

// Replaces ImGui's style, so scales never compound. Call it between frames.
void applyStyle(const Theme& theme);

}  // namespace gridlens::render
