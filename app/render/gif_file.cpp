#include "render/gif_file.hpp"

#include <gif_lib.h>

#include <array>
#include <climits>
#include <cmath>
#include <unordered_map>

#include "base/error.hpp"

namespace gridlens::render {
namespace {

constexpr int kUnchanged = 255;  // The transparent index.

struct Change {
  int left = INT_MAX, top = INT_MAX, right = 0, bottom = 0;
  std::unordered_map<Color, int> counts;
};

bool differs(const Image& image, const Image& shown, int x, int y) {
  return shown.pixels.empty() || image.at(x, y) != shown.at(x, y);
}

Change changeOf(const Image& image, const Image& shown) {
  Change change;
  for (int y = 0; y < image.height; ++y)
    for (int x = 0; x < image.width; ++x) {
      if (!differs(image, shown, x, y)) continue;
      ++change.counts[image.at(x, y)];
      change.left = std::min(change.left, x);
      change.right = std::max(change.right, x + 1);
      change.top = std::min(change.top, y);
      change.bottom = y + 1;
    }
  return change.counts.empty() ? Change{0, 0, 1, 1} : change;
}

struct Match {
  int index = 0, distance = INT_MAX;
};

Match nearest(const std::vector<GifColorType>& palette, GifColorType color) {
  Match best;
  for (int index = 0; index < std::ssize(palette); ++index) {
    const GifColorType& entry = palette[index];
    const int distance =
        std::abs(entry.Red - color.Red) + std::abs(entry.Green - color.Green) + std::abs(entry.Blue - color.Blue);
    if (distance < best.distance) best = {index, distance};
  }
  return best;
}

GifColorType unpacked(Color color) {
  return {static_cast<GifByteType>(color), static_cast<GifByteType>(color >> 8), static_cast<GifByteType>(color >> 16)};
}

// The commonest colours come first, and are kept closely, so that flat cells stay flat and do not flicker.
// The edges of letters make do with any near colour.
std::vector<GifColorType> paletteFor(const std::unordered_map<Color, int>& counts) {
  std::vector<std::pair<int, Color>> common;
  common.reserve(counts.size());
  for (const auto& [color, count] : counts) common.emplace_back(-count, color);
  std::ranges::sort(common);
  std::vector<GifColorType> palette;
  for (int tolerance = 3; palette.empty() && !common.empty(); tolerance *= 2) {
    for (const auto& [negated, color] : common)
      if (palette.size() <= kUnchanged &&
          nearest(palette, unpacked(color)).distance > (-negated >= 100 ? tolerance - 3 : 24 + tolerance))
        palette.push_back(unpacked(color));
    if (palette.size() > kUnchanged) palette.clear();
  }
  return palette;
}

}  // namespace

void GifFile::Closer::operator()(GifFileType* file) const { EGifCloseFile(file, nullptr); }

void GifFile::check(int status) const {
  if (!stream_) fail("cannot write {}: {}", path_, std::generic_category().message(errno));
  if (status == GIF_ERROR) fail("cannot write {}: {}", path_, GifErrorString(file_->Error));
}

GifFile::GifFile(std::string path, int width, int height) : path_(std::move(path)), stream_(path_, std::ios::binary) {
  check(GIF_OK);
  const auto write = [](GifFileType* file, const GifByteType* bytes, int count) {
    return static_cast<std::ofstream*>(file->UserData)->write(reinterpret_cast<const char*>(bytes), count) ? count : 0;
  };
  int error = 0;
  file_.reset(EGifOpen(&stream_, write, &error));
  if (!file_) fail("cannot write {}: {}", path_, GifErrorString(error));
  EGifSetGifVersion(file_.get(), true);
  check(EGifPutScreenDesc(file_.get(), width, height, 8, 0, nullptr));
  constexpr std::string_view kLoops = "NETSCAPE2.0";
  constexpr std::array<GifByteType, 3> kForEver{1, 0, 0};
  check(EGifPutExtensionLeader(file_.get(), APPLICATION_EXT_FUNC_CODE));
  check(EGifPutExtensionBlock(file_.get(), kLoops.size(), kLoops.data()));
  check(EGifPutExtensionBlock(file_.get(), kForEver.size(), kForEver.data()));
  check(EGifPutExtensionTrailer(file_.get()));
}

void GifFile::add(Image image, double seconds) {
  Change change = changeOf(image, shown_);
  std::vector<GifColorType> palette = paletteFor(change.counts);
  std::unordered_map<Color, int> indices = std::move(change.counts);
  for (auto& [color, index] : indices) index = nearest(palette, unpacked(color)).index;
  palette.resize(kUnchanged + 1);

  const GraphicsControlBlock control{DISPOSE_DO_NOT, false, std::max(static_cast<int>(std::lround(seconds * 100)), 2),
                                     kUnchanged};
  std::array<GifByteType, 4> extension{};
  EGifGCBToExtension(&control, extension.data());
  check(EGifPutExtension(file_.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
  const ColorMapObject colors{.ColorCount = kUnchanged + 1, .BitsPerPixel = 8, .Colors = palette.data()};
  const int width = change.right - change.left;
  check(EGifPutImageDesc(file_.get(), change.left, change.top, width, change.bottom - change.top, false, &colors));
  std::vector<GifPixelType> row(width);
  for (int y = change.top; y < change.bottom; ++y) {
    for (int x = change.left; x < change.right; ++x)
      row[x - change.left] = differs(image, shown_, x, y) ? indices[image.at(x, y)] : kUnchanged;
    check(EGifPutLine(file_.get(), row.data(), width));
  }
  shown_ = std::move(image);
}

void GifFile::close() {
  file_.reset();
  stream_.close();
  check(GIF_OK);
}

}  // namespace gridlens::render
