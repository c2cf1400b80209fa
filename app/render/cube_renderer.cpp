#include "render/cube_renderer.hpp"

#include <cmath>

namespace gridlens::render {
namespace {

constexpr int kSamples = 4;
constexpr double kRestSeconds = 0.35;

bool isSoftware() {
  return std::string_view(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).starts_with("llvmpipe");
}

void setUniforms(GLuint program, const Volume& volume, const LitCubes& lit) {
  const auto at = [&](const char* name) { return glGetUniformLocation(program, name); };
  const auto setWhole = [&](const char* name, Dim3 value) { glUniform3ui(at(name), value.x, value.y, value.z); };
  const auto setReal = [&](const char* name, Dim3 value) { glUniform3f(at(name), value.x, value.y, value.z); };
  setWhole("boxes", volume.boxes);
  setWhole("boxesPerBlock", volume.boxesPerBlock);
  setWhole("lit", {lit.firstThread, lit.threads, lit.cell});
  setReal("size", volume.size);
  setReal("box", volume.box);
  glUniform3fv(at("boxGap"), 1, volume.boxGap.data());
  glUniform3fv(at("blockGap"), 1, volume.blockGap.data());
  glUniform3f(at("eye"), -volume.away[0], -volume.away[1], -volume.away[2]);

  const Triple scales{2 * volume.cellSize / volume.rect.width(), 2 * volume.cellSize / volume.rect.height(),
                      1 / std::hypot(volume.extent[0], volume.extent[1], volume.extent[2])};
  const std::array axes{volume.right, volume.down, volume.away};
  std::array<float, 16> rows{};
  for (size_t row = 0; row < 3; ++row)
    for (size_t column = 0; column < 3; ++column) {
      rows[4 * row + column] = scales[row] * axes[row][column];
      rows[4 * row + 3] -= rows[4 * row + column] * volume.extent[column] / 2;
    }
  rows.back() = 1;
  glUniformMatrix4fv(at("projection"), 1, GL_TRUE, rows.data());
}

}  // namespace

CubeRenderer::CubeRenderer() {
  glGenFramebuffers(1, &samples_);
  glGenRenderbuffers(2, renderbuffers_.data());
  glGenBuffers(1, &indices_);
}

CubeRenderer::~CubeRenderer() {
  glDeleteFramebuffers(1, &samples_);
  glDeleteRenderbuffers(2, renderbuffers_.data());
  glDeleteBuffers(1, &indices_);
}

void CubeRenderer::bindTarget(int width, int height, int samples) {
  const bool resized = width != picture_.width() || height != picture_.height() || samples != sampleCount_;
  sampleCount_ = samples;
  picture_.bind(width, height);
  glBindFramebuffer(GL_FRAMEBUFFER, samples_);
  if (!resized) return;
  for (size_t i = 0; i < 2; ++i) {
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffers_[i]);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, i == 0 ? GL_RGBA8 : GL_DEPTH_COMPONENT24, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, i == 0 ? GL_COLOR_ATTACHMENT0 : GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                              renderbuffers_[i]);
  }
}

void CubeRenderer::bindFaces(size_t count) {
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_);
  if (count <= faces_) return;
  faces_ = count;
  std::vector<uint32_t> indices;
  for (uint32_t face = 0; face < count; ++face)
    for (const uint32_t corner : {0, 1, 2, 2, 1, 3}) indices.push_back(4 * face + corner);
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(indices.size() * 4), indices.data(), GL_STATIC_DRAW);
}

Drawn CubeRenderer::draw(const Tools& tools, const Paint& paint, const Volume& volume, const LitCubes& lit) {
  Look look = lookOf(tools);
  look.texel = volume.cellSize * tools.density;
  look.lines = fadeIn(look.texel / look.unit, 4, 12);
  const bool changed = paint != paint_ || !sameBits(look, look_) || lit != lit_ || volume != volume_;
  if (changed && volume_ && isSoftware()) roughUntil_ = tools.time + kRestSeconds;
  const int samples = tools.time >= roughUntil_ ? kSamples : 0;
  const Drawn drawn{picture_.texture(), volume.rect, samples != 0};
  if (!changed && samples == sampleCount_) return drawn;
  std::tie(paint_, look_, lit_, volume_) = std::tie(paint, look, lit, volume);

  const int width = pixelsOf(volume.rect.width(), tools.density),
            height = pixelsOf(volume.rect.height(), tools.density);
  bindTarget(width, height, samples);
  clearTo(look.canvas);
  auto parts = tools.store.bind(paint, tools.shaders);
  parts.insert(parts.end(), {paint.marks != 0 ? "MARKS" : "CLEAN", "glyphs.glsl", "cubes.frag"});
  setUniforms(tools.shaders.use(parts, "cubes.vert"), volume, lit);
  tools.shaders.set(Block::Look, look);
  bindFaces(3 * volume.boxes.count());
  glEnable(GL_DEPTH_TEST);
  glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(18 * volume.boxes.count()), GL_UNSIGNED_INT, nullptr);
  glDisable(GL_DEPTH_TEST);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, picture_.framebuffer());
  glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  return drawn;
}

}  // namespace gridlens::render
