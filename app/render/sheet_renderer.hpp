#pragma once

#include "render/mapping.hpp"
#include "render/mark_pyramid.hpp"

namespace gridlens::render {

// What the renderers of one frame share.
struct Tools {
  Shaders& shaders;
  const PlaneStore& store;
  const Theme& theme;
  float density = 1;  // Pixels to one of ImGui's units.
  Deadline deadline;
  double time = 0;  // Of the frame, in seconds.
};

Look lookOf(const Tools& tools);
int pixelsOf(float length, float density);

// A texture, and where it goes on screen.
struct Drawn {
  GLuint texture = 0;
  Rect rect;
  bool complete = true;  // False while marks are still being searched for.
};

struct Emphasis {
  uint group = 1;  // Borders run between groups of so many threads.
  uint outlined = kNone, lit = kNone;
  bool spaced = false;  // Wide gaps between cells.
};

// Draws the part of a sheet that is in sight: first its cells into a texture with at most one texel for a pixel,
// then that at its size on screen. Either step is skipped while nothing changes.
class SheetRenderer {
 public:
  Drawn draw(const Tools& tools, const Paint& paint, const Mapping& mapping, const Emphasis& emphasis);

  // Of what was last drawn: whether cells were only colour, and whether some were skipped.
  bool isFar() const { return isFar_; }
  bool samples() const { return region_.level > 0; }

  // Where these threads wrote, among the cells last drawn: pairs of corners, at most `most` of them.
  std::vector<std::pair<Spot, Spot>> writtenBy(uint firstThread, uint threads, size_t most);

 private:
  bool gather(const Tools& tools, const Paint& paint, Region wanted, bool isFar);
  void show(const Tools& tools, const Look& look, const Rect& rect);
  void showMarks(const Tools& tools, Look look, const Mapping& mapping, const Rect& rect);

  Surface near_{{GL_RGBA8, GL_RG32UI, GL_R32UI}}, far_{{GL_RGBA8, GL_RG32UI}}, picture_{{GL_RGBA8}};
  MarkPyramid pyramid_;
  Paint paint_;
  Region region_{};
  Look look_{};
  bool isFar_ = false, marked_ = false;
  std::vector<uint32_t> writers_;  // Read back on demand; two for each texel.
};

}  // namespace gridlens::render
