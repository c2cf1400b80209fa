#pragma once

#include "render/sheet_renderer.hpp"
#include "render/volume.hpp"

namespace gridlens::render {

// Which cubes stand out: those of these threads, if any, and one that is framed.
struct LitCubes {
  uint firstThread = 0, threads = 0;
  uint cell = kNone;
  bool operator==(const LitCubes&) const = default;
};

// Draws a Volume, unless nothing changed. Software OpenGL smooths the edges only once the cubes are at rest.
class CubeRenderer {
 public:
  CubeRenderer();
  ~CubeRenderer();
  CubeRenderer(const CubeRenderer&) = delete;
  CubeRenderer& operator=(const CubeRenderer&) = delete;

  Drawn draw(const Tools& tools, const Paint& paint, const Volume& volume, const LitCubes& lit);

 private:
  void bindTarget(int width, int height, int samples);
  void bindFaces(size_t count);

  Surface picture_{{GL_RGBA8}};
  GLuint samples_ = 0, indices_ = 0;
  std::array<GLuint, 2> renderbuffers_{};
  size_t faces_ = 0;
  int sampleCount_ = 0;
  double roughUntil_ = 0;
  Paint paint_;
  Look look_{};
  LitCubes lit_;
  std::optional<Volume> volume_;
};

}  // namespace gridlens::render
