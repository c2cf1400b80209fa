#include "render/sheet_renderer.hpp"

#include <cmath>

namespace gridlens::render {
namespace {

constexpr double kNearCell = 3;    // Pixels. Smaller cells are only colour.
constexpr float kLeastTile = 9;    // Thin lines.
constexpr double kMarkedCell = 7;  // Thin lines. Smaller cells borrow marks from the pyramid.

// In texels of this level, with an empty rim beyond the sheet, since marks may stick out.
Region regionAround(Spot first, Spot last, uint level, int64_t margin, const Sheet& sheet) {
  const auto span = [&](int64_t from, int64_t to, int64_t size) {
    const int64_t start = std::max<int64_t>((from >> level) - margin, 0);
    const int64_t end = std::min((to >> level) + margin, ((size - 1) >> level) + 1) + 1;
    return std::pair(static_cast<uint>(start), static_cast<uint>(end - start));
  };
  const auto [left, width] = span(first.x, last.x, widthOf(sheet));
  const auto [top, height] = span(first.y, last.y, heightOf(sheet));
  return {.left = left, .top = top, .width = width, .height = height, .level = level};
}

bool serves(const Region& held, const Region& wanted) {
  return held.level == wanted.level && held.group == wanted.group && held.outlined == wanted.outlined &&
         held.lit == wanted.lit && held.left <= wanted.left && held.top <= wanted.top &&
         held.left + held.width >= wanted.left + wanted.width && held.top + held.height >= wanted.top + wanted.height;
}

}  // namespace

int pixelsOf(float length, float density) { return std::max(1, static_cast<int>(std::lround(length * density))); }

Look lookOf(const Tools& tools) {
  const Palette& colors = tools.theme.colors;
  return {.unit = std::max(1.0F, std::floor(tools.theme.scale * tools.density + 0.25F)),
          .canvas = colors.canvas,
          .cell = colors.cell,
          .text = colors.text,
          .muted = colors.muted,
          .error = colors.error,
          .accent = colors.accent};
}

bool SheetRenderer::gather(const Tools& tools, const Paint& paint, Region wanted, bool isFar) {
  if (paint == paint_ && isFar == isFar_ && serves(region_, wanted)) return false;
  // Some cells more than are in sight serve the next frames of a pan.
  const uint level = wanted.level;
  const Region wide =
      regionAround({int64_t{wanted.left} << level, int64_t{wanted.top} << level},
                   {int64_t{wanted.left + wanted.width} << level, int64_t{wanted.top + wanted.height} << level}, level,
                   std::max(wanted.width, wanted.height) / 12, paint.sheet);
  region_ = {wide.left, wide.top, wide.width, wide.height, level, wanted.group, wanted.outlined, wanted.lit};
  paint_ = paint;
  isFar_ = isFar;
  writers_.clear();
  (isFar ? far_ : near_).bind(static_cast<int>(region_.width), static_cast<int>(region_.height));
  auto parts = tools.store.bind(paint, tools.shaders);
  parts.emplace_back(isFar ? "gather_far.frag" : "gather_near.frag");
  tools.shaders.use(parts);
  tools.shaders.set(Block::Region, region_);
  Shaders::coverTarget();
  return true;
}

void SheetRenderer::show(const Tools& tools, const Look& look, const Rect& rect) {
  picture_.bind(pixelsOf(rect.width(), tools.density), pixelsOf(rect.height(), tools.density));
  tools.shaders.set(Block::Look, look);
  Shaders::bind(Unit::Colors, (isFar_ ? far_ : near_).texture());
  if (isFar_) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    tools.shaders.use({"glyphs.glsl", "show_far.frag"});
  } else {
    Shaders::bind(Unit::Flags, near_.texture(2));
    tools.shaders.use({paint_.marks != 0 ? "MARKS" : "CLEAN", "glyphs.glsl", "show_near.frag"});
  }
  Shaders::coverTarget();
}

void SheetRenderer::showMarks(const Tools& tools, Look look, const Mapping& mapping, const Rect& rect) {
  const double cell = mapping.cell() * tools.density;
  // While single cells can be seen, their marks are only outlined.
  look.isFar = cell < 1.5 ? 1 : 0;
  const MarkPyramid::Level level = pyramid_.levelOf((look.isFar != 0 ? kLeastTile : kMarkedCell) * look.unit / cell);
  look.left = static_cast<float>((mapping.left() - rect.left) * tools.density);
  look.top = static_cast<float>((mapping.top() - rect.top) * tools.density);
  look.texel = static_cast<float>(level.cells * cell);
  tools.shaders.set(Block::Look, look);
  Shaders::bind(Unit::Flags, level.texture);
  tools.shaders.use({"glyphs.glsl", "show_marks.frag"});
  glEnable(GL_BLEND);
  glBlendEquation(GL_FUNC_ADD);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  Shaders::coverTarget();
  glDisable(GL_BLEND);
}

Drawn SheetRenderer::draw(const Tools& tools, const Paint& paint, const Mapping& mapping, const Emphasis& emphasis) {
  Look look = lookOf(tools);
  const double cell = mapping.cell() * tools.density;
  const bool isFar = cell < kNearCell;
  const auto level = static_cast<uint>(std::max(0.0, std::ceil(-std::log2(cell))));
  Region wanted = regionAround(mapping.firstSpot(), mapping.lastSpot(), level, 1, paint.sheet);
  wanted.group = emphasis.group;
  wanted.outlined = isFar ? kNone : emphasis.outlined;
  wanted.lit = isFar ? kNone : emphasis.lit;
  const bool gathered = gather(tools, paint, wanted, isFar);

  const bool needsMarks = (paint.marks & kStrikingMarks) != 0 && cell < kMarkedCell * look.unit;
  const bool marked = needsMarks && pyramid_.build(paint, tools.store, tools.shaders, tools.deadline);
  Rect rect = mapping.shown();
  if (needsMarks) {
    // The last squares of marks stick out over the sheet's end.
    const Rect whole = mapping.rectOf({0, 0}, {widthOf(paint.sheet) - 1, heightOf(paint.sheet) - 1});
    const float reach = std::round(2 * kLeastTile * look.unit) / tools.density;
    rect.right += whole.right <= rect.right ? reach : 0;
    rect.bottom += whole.bottom <= rect.bottom ? reach : 0;
  }

  const double texel = std::ldexp(cell, static_cast<int>(level));
  look.left = static_cast<float>((mapping.left() - rect.left) * tools.density + region_.left * texel);
  look.top = static_cast<float>((mapping.top() - rect.top) * tools.density + region_.top * texel);
  look.texel = static_cast<float>(texel);

  look.gap = cell < 6 * look.unit ? 1 : look.unit * (cell > (emphasis.spaced ? 14 : 44) * look.unit ? 2.0F : 1.0F);
  look.lines = fadeIn(cell / look.unit, emphasis.spaced ? 3 : 4.5, emphasis.spaced ? 6 : 16);
  look.borders = fadeIn(cell / look.unit, 2, 5);
  const bool resized = picture_.width() != pixelsOf(rect.width(), tools.density) ||
                       picture_.height() != pixelsOf(rect.height(), tools.density);
  if (gathered || resized || marked != marked_ || !sameBits(look, look_)) {
    show(tools, look, rect);
    if (marked) showMarks(tools, look, mapping, rect);
  }
  look_ = look;
  marked_ = marked;
  return {picture_.texture(), rect, marked == needsMarks};
}

std::vector<std::pair<Spot, Spot>> SheetRenderer::writtenBy(uint firstThread, uint threads, size_t most) {
  if (writers_.empty() && region_.width != 0) {
    const TargetKeeper keeper;
    Surface& surface = isFar_ ? far_ : near_;
    writers_.resize(size_t{2} * region_.width * region_.height);
    surface.bind();
    glReadBuffer(GL_COLOR_ATTACHMENT1);
    glReadPixels(0, 0, surface.width(), surface.height(), GL_RG_INTEGER, GL_UNSIGNED_INT, writers_.data());
  }
  std::vector<std::pair<Spot, Spot>> found;
  const int64_t side = int64_t{1} << region_.level;
  for (size_t texel = 0; texel < writers_.size() / 2 && found.size() < most; ++texel) {
    if (writers_[2 * texel] - firstThread >= threads && writers_[2 * texel + 1] - firstThread >= threads) continue;
    const Spot corner{static_cast<int64_t>(region_.left + texel % region_.width) * side,
                      static_cast<int64_t>(region_.top + texel / region_.width) * side};
    found.emplace_back(corner, Spot{corner.x + side - 1, corner.y + side - 1});
  }
  return found;
}

}  // namespace gridlens::render
