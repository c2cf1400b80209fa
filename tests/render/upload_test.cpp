#include <set>

#include "render/plane_store.hpp"
#include "screen.hpp"

namespace gridlens::render {
namespace {

using Upload = WithOpenGl;

// Behaves as a plane in a GPU's memory, which the window must never copy whole.
class RemotePlane : public Plane {
 public:
  explicit RemotePlane(PlanePtr contents) : contents_(std::move(contents)) {}
  uint64_t bytes() const override { return contents_->bytes(); }
  uint64_t deviceAddress() const override { return reinterpret_cast<uint64_t>(contents_->host().data()); }
  void read(uint64_t offset, std::span<std::byte> into) const override { contents_->read(offset, into); }
  std::span<const std::byte> host() const override {
    ADD_FAILURE() << "copied to the host";
    return contents_->host();
  }

 private:
  PlanePtr contents_;
};

Content remote(Content content) {
  return withTrace(std::move(content), [](Trace& trace) {
    for (PlanePtr* plane : {&trace.arrays[0].values, &trace.arrays[0].lowest, &trace.threads})
      *plane = std::make_shared<RemotePlane>(*plane);
  });
}

struct Device {
  int copies = 0;
  std::set<unsigned> used, registered;

  DeviceUpload upload() {
    const auto copy = [this](const Plane& plane, unsigned buffer) {
      ++copies;
      used.insert(buffer);
      registered.insert(buffer);
      glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
      glBufferSubData(GL_COPY_WRITE_BUFFER, 0, static_cast<GLsizeiptr>(plane.bytes()),
                      reinterpret_cast<void*>(plane.deviceAddress()));
      return true;
    };
    return {copy, [this](unsigned buffer) { registered.erase(buffer); }};
  }
};

TEST_F(Upload, GivesTheSamePixelsByEveryPath) {
  const Content content = fitted({13, 9, 1}, {4, 4, 1});
  const PictureOptions options{.width = 700, .height = 500};
  const Image expected = drawPicture(content, {}, options);
  Device device;
  EXPECT_TRUE(drawPicture(remote(content), {}, options, device.upload()).pixels == expected.pixels);
  EXPECT_EQ(device.copies, 2);
  EXPECT_TRUE(device.registered.empty());
  EXPECT_TRUE(drawPicture(remote(content), {}, options).pixels == expected.pixels);
  const DeviceUpload refusing{[](const Plane&, unsigned) { return false; }};
  EXPECT_TRUE(drawPicture(remote(content), {}, options, refusing).pixels == expected.pixels);
}

TEST_F(Upload, SkipsKnownPlanesAndReusesBuffers) {
  Device device;
  Content content = remote(fitted({13, 9, 1}, {4, 4, 1}));
  Screen screen(content, device.upload());
  content.markings = {{Marking::Kind::Highlighted, 0, ElementSet({{0, 1}})}};
  screen.canvas.show(content);
  screen.view.colorMode = ColorMode::Warp;
  screen.settle();
  EXPECT_EQ(device.copies, 2);
  for (uint32_t width = 14; width < 24; ++width) {
    screen.canvas.show(remote(fitted({width, 9, 1}, {4, 4, 1})));
    screen.settle();
  }
  EXPECT_EQ(device.copies, 22);
  EXPECT_LE(device.used.size(), 5);
}

TEST_F(Upload, OfABigPlaneIsSpreadOverFrames) {
  PlaneStore store({});
  const Planes planes{.lowest = planeOf(std::vector<uint32_t>(3 << 20))};
  int frames = 1;
  for (; !store.load(listOf(planes), Deadline{}); ++frames) EXPECT_FALSE(store.holds(planes));
  EXPECT_EQ(frames, 3);
  EXPECT_TRUE(store.holds(planes));
}

}  // namespace
}  // namespace gridlens::render
