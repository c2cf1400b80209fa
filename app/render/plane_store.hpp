#pragma once

#include "render/canvas.hpp"
#include "render/gl.hpp"
#include "render/stage.hpp"

namespace gridlens::render {

// Keeps planes in OpenGL buffers, where shaders read them. A plane that is already there is not sent again.
class PlaneStore {
 public:
  explicit PlaneStore(DeviceUpload upload);
  ~PlaneStore();
  PlaneStore(const PlaneStore&) = delete;
  PlaneStore& operator=(const PlaneStore&) = delete;

  // Goes on uploading until the deadline. True once all are there.
  bool load(const std::vector<PlanePtr>& planes, Deadline deadline);
  // The buffers of all others may be reused.
  void keepOnly(const std::vector<PlanePtr>& planes);
  // False for a plane larger than this OpenGL can read.
  bool holds(const Planes& planes) const;

  // Binds the planes and uniform blocks of planes.glsl, and returns the start of a list for Shaders::use.
  std::vector<std::string_view> bind(const Paint& paint, Shaders& shaders) const;

 private:
  struct Entry {
    PlanePtr plane;  // Null while it is spare.
    GLuint buffer = 0, texture = 0;
    uint64_t capacity = 0, filled = 0;
    bool registered = false;
  };

  static Entry makeEntry(uint64_t capacity);
  void destroy(const Entry& entry) const;
  Entry& entryFor(const PlanePtr& plane);
  void fillMore(Entry& entry);
  GLuint textureOf(const PlanePtr& plane) const;

  DeviceUpload upload_;
  std::vector<Entry> entries_;
  Entry zeros_;
  uint64_t largest_ = 0;
};

std::vector<PlanePtr> listOf(const Planes& planes);

}  // namespace gridlens::render
