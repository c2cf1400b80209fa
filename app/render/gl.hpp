#pragma once

#include <glad/glad.h>

#include <array>
#include <chrono>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace gridlens::render {

// When a frame has to stop its share of a long job.
using Deadline = std::chrono::steady_clock::time_point;
inline bool passed(Deadline deadline) { return std::chrono::steady_clock::now() >= deadline; }

void clearTo(uint32_t color);

// Textures to draw into. Row 0 is the top row, as ImGui and PNG have it.
class Surface {
 public:
  explicit Surface(std::vector<GLenum> formats);
  ~Surface();
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;

  // Makes it the target, of this size. What it held is lost if the size changes.
  void bind(int width, int height);
  void bind() { bind(width_, height_); }

  GLuint framebuffer() const { return framebuffer_; }
  GLuint texture(size_t index = 0) const { return textures_[index]; }
  int width() const { return width_; }
  int height() const { return height_; }

 private:
  std::vector<GLenum> formats_;
  std::vector<GLuint> textures_;
  GLuint framebuffer_ = 0;
  int width_ = 0, height_ = 0;
};

// Puts the caller's target back at the end of a scope.
class TargetKeeper {
 public:
  TargetKeeper();
  ~TargetKeeper();
  TargetKeeper(const TargetKeeper&) = delete;
  TargetKeeper& operator=(const TargetKeeper&) = delete;

 private:
  GLint framebuffer_ = 0;
  std::array<GLint, 4> viewport_{};
};

// Every shader gives these the same number.
enum class Block : uint8_t { Sheet, Source, Coloring, Region, Look };
enum class Unit : uint8_t { Colors, Flags, Lowest, Highest, Sets, Numbers, Threads, Blocks };

// The programs of shaders/, each compiled when first used. Software OpenGL runs both sides of every branch, so
// options are macros.
class Shaders {
 public:
  Shaders();
  ~Shaders();
  Shaders(const Shaders&) = delete;
  Shaders& operator=(const Shaders&) = delete;

  // `parts` are files of the fragment shader, or macros to define.
  GLuint use(const std::vector<std::string_view>& parts, std::string_view vertexFile = "cover.vert");

  template <class Value>
  void set(Block block, const Value& value) {
    static_assert(sizeof value <= kBlockBytes);
    setBytes(block, std::as_bytes(std::span(&value, 1)));
  }

  static void bind(Unit unit, GLuint texture);
  static void coverTarget();

 private:
  static constexpr size_t kBlockBytes = 128;
  void setBytes(Block block, std::span<const std::byte> bytes);

  std::map<std::vector<std::string_view>, GLuint> programs_;
  std::array<GLuint, 5> blocks_{};
  GLuint vertexArray_ = 0;
};

}  // namespace gridlens::render
