#include "render/plane_store.hpp"

namespace gridlens::render {
namespace {

constexpr uint64_t kTexelBytes = 16;
constexpr uint64_t kPieceBytes = 4 << 20;
constexpr size_t kMostSpare = 6;

// With room to grow, so that dragging a size seldom allocates.
uint64_t capacityFor(uint64_t bytes) {
  const uint64_t step = std::max<uint64_t>(std::bit_floor(bytes) / 4, 4096);
  return std::max<uint64_t>((bytes + step - 1) / step, 1) * step;
}

}  // namespace

std::vector<PlanePtr> listOf(const Planes& planes) {
  std::vector list{planes.lowest, planes.highest, planes.sets, planes.numbers, planes.threads, planes.blocks};
  std::erase(list, nullptr);
  return list;
}

PlaneStore::PlaneStore(DeviceUpload upload) : upload_(std::move(upload)), zeros_(makeEntry(kTexelBytes)) {
  const std::array<std::byte, kTexelBytes> zeros{};
  glBufferSubData(GL_TEXTURE_BUFFER, 0, zeros.size(), zeros.data());
  GLint texels = 0;
  glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &texels);
  largest_ = texels * kTexelBytes;
}

PlaneStore::~PlaneStore() {
  for (const Entry& entry : entries_) destroy(entry);
  destroy(zeros_);
}

PlaneStore::Entry PlaneStore::makeEntry(uint64_t capacity) {
  Entry entry{.capacity = capacity};
  glGenBuffers(1, &entry.buffer);
  glBindBuffer(GL_TEXTURE_BUFFER, entry.buffer);
  glBufferData(GL_TEXTURE_BUFFER, static_cast<GLsizeiptr>(capacity), nullptr, GL_DYNAMIC_DRAW);
  if (glGetError() == GL_OUT_OF_MEMORY) entry.capacity = 0;
  glGenTextures(1, &entry.texture);
  glBindTexture(GL_TEXTURE_BUFFER, entry.texture);
  glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32UI, entry.buffer);
  return entry;
}

void PlaneStore::destroy(const Entry& entry) const {
  if (entry.registered && upload_.forget) upload_.forget(entry.buffer);
  glDeleteTextures(1, &entry.texture);
  glDeleteBuffers(1, &entry.buffer);
}

PlaneStore::Entry& PlaneStore::entryFor(const PlanePtr& plane) {
  auto entry = std::ranges::find(entries_, plane, &Entry::plane);
  if (entry != entries_.end()) return *entry;
  const uint64_t capacity = std::min(capacityFor(plane->bytes()), largest_);
  entry = std::ranges::find_if(entries_, [&](const Entry& spare) {
    return !spare.plane && spare.capacity >= capacity && spare.capacity <= 2 * capacity;
  });
  if (entry == entries_.end()) entry = entries_.insert(entry, makeEntry(capacity));
  entry->plane = plane;
  entry->filled = 0;
  return *entry;
}

void PlaneStore::fillMore(Entry& entry) {
  const Plane& plane = *entry.plane;
  const bool onDevice = plane.deviceAddress() != 0;
  if (onDevice && upload_.copy && entry.filled == 0) {
    entry.registered = true;
    if (upload_.copy(plane, entry.buffer)) {
      entry.filled = plane.bytes();
      return;
    }
  }
  const uint64_t bytes = std::min(kPieceBytes, plane.bytes() - entry.filled);
  Bytes piece(onDevice ? bytes : 0);
  if (onDevice) plane.read(entry.filled, piece);
  glBindBuffer(GL_TEXTURE_BUFFER, entry.buffer);
  glBufferSubData(GL_TEXTURE_BUFFER, static_cast<GLintptr>(entry.filled), static_cast<GLsizeiptr>(bytes),
                  onDevice ? piece.data() : plane.host().data() + entry.filled);
  entry.filled += bytes;
}

bool PlaneStore::load(const std::vector<PlanePtr>& planes, Deadline deadline) {
  uint64_t sent = 0;
  for (const PlanePtr& plane : planes) {
    if (plane->bytes() > largest_) continue;
    Entry& entry = entryFor(plane);
    while (entry.filled < plane->bytes() && entry.capacity != 0) {
      if (sent >= kPieceBytes && passed(deadline)) return false;
      sent += std::min(kPieceBytes, plane->bytes());
      fillMore(entry);
    }
  }
  return true;
}

void PlaneStore::keepOnly(const std::vector<PlanePtr>& planes) {
  size_t spare = 0;
  for (size_t i = entries_.size(); i-- > 0;) {
    if (std::ranges::count(planes, entries_[i].plane) != 0) continue;
    entries_[i].plane = nullptr;
    if (++spare <= kMostSpare) continue;
    destroy(entries_[i]);
    entries_.erase(entries_.begin() + static_cast<ptrdiff_t>(i));
  }
}

GLuint PlaneStore::textureOf(const PlanePtr& plane) const {
  const auto entry = std::ranges::find(entries_, plane, &Entry::plane);
  return plane && entry != entries_.end() && entry->filled == plane->bytes() ? entry->texture : zeros_.texture;
}

bool PlaneStore::holds(const Planes& planes) const {
  return std::ranges::none_of(listOf(planes),
                              [&](const PlanePtr& plane) { return textureOf(plane) == zeros_.texture; });
}

std::vector<std::string_view> PlaneStore::bind(const Paint& paint, Shaders& shaders) const {
  Shaders::bind(Unit::Lowest, textureOf(paint.planes.lowest));
  Shaders::bind(Unit::Highest, textureOf(paint.planes.highest));
  Shaders::bind(Unit::Sets, textureOf(paint.planes.sets));
  Shaders::bind(Unit::Numbers, textureOf(paint.planes.numbers));
  Shaders::bind(Unit::Threads, textureOf(paint.planes.threads));
  Shaders::bind(Unit::Blocks, textureOf(paint.planes.blocks));
  shaders.set(Block::Sheet, paint.sheet);
  shaders.set(Block::Source, paint.source);
  shaders.set(Block::Coloring, paint.coloring);
  return {paint.planes.threads ? "THREADS" : "ELEMENTS", paint.coloring.rule >= kBySm ? "NUMBERS" : "WRITERS",
          paint.source.order == kAllPlayed ? "PLAYED" : "PLAYING", "planes.glsl"};
}

}  // namespace gridlens::render
