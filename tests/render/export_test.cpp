#include <gif_lib.h>
#include <gmock/gmock.h>

#include <cstdio>
#include <filesystem>
#include <random>

#include "played.hpp"
#include "render/picture_maker.hpp"
#include "render/picture_writer.hpp"
#include "render/svg.hpp"

namespace gridlens::render {
namespace {

using Export = WithOpenGl;
using testing::HasSubstr, testing::Not;

// As a viewer shows it after the last frame.
Image lastFrameOf(GifFileType& gif) {
  Image image{gif.SWidth, gif.SHeight, std::vector<Color>(static_cast<size_t>(gif.SWidth) * gif.SHeight)};
  for (int frame = 0; frame < gif.ImageCount; ++frame) {
    GraphicsControlBlock control;
    DGifSavedExtensionToGCB(&gif, frame, &control);
    const GifImageDesc& part = gif.SavedImages[frame].ImageDesc;
    for (int i = 0; i < part.Width * part.Height; ++i) {
      const int index = gif.SavedImages[frame].RasterBits[i];
      const GifColorType color = part.ColorMap->Colors[index];
      if (index != control.TransparentColor)
        image.pixels[(part.Top + i / part.Width) * image.width + part.Left + i % part.Width] =
            rgb(color.Red << 16 | color.Green << 8 | color.Blue);
    }
  }
  return image;
}

TEST_F(Export, AGifLoopsAndEndsWithTheLastStep) {
  const Played played(tiledTranspose(), 1);
  const PictureOptions options{.width = 480, .height = 300, .playback = played.after(3)};
  const std::string path =
      testing::TempDir() + std::to_string(testing::UnitTest::GetInstance()->random_seed()) + ".gif";
  writeGif(played.content, {}, options, path);
  GifFileType* gif = DGifOpenFileName(path.c_str(), nullptr);
  ASSERT_EQ(DGifSlurp(gif), GIF_OK);
  EXPECT_GT(gif->ImageCount, 10);
  EXPECT_EQ(std::memcmp(gif->SavedImages[0].ExtensionBlocks[0].Bytes, "NETSCAPE2.0", 11), 0);
  const Image last = lastFrameOf(*gif), wanted = drawPicture(played.content, {}, options);
  EXPECT_TRUE(std::ranges::equal(last.pixels, wanted.pixels, [](Color a, Color b) { return difference(a, b) <= 48; }));
  DGifCloseFile(gif, nullptr);
  std::remove(path.c_str());
  EXPECT_THROW(writeGif(played.content, {}, options, path + "/missing/a.gif"), Error);
}

TEST_F(Export, RedrawingOnlyWhatChangedGivesTheWholePicture) {
  const Played played(tiledTranspose(), 1);
  const PictureOptions options{.width = 483, .height = 301, .playback = played.after(0)};
  Playback last = played.after(2);
  last.progress = 0.5F;
  Image shown{483, 301, std::vector<Color>(size_t{483} * 301)};
  size_t redrawn = 0;
  {
    PictureMaker maker({{played.content, {}, options}}, {});
    for (const Playback& playback : {played.after(0), played.after(1), played.after(2), last}) {
      maker.play(0, playback);
      while (!maker.settle()) continue;
      redrawn = 0;
      for (const auto& [left, top, image] : maker.changes()) {
        redrawn += image.pixels.size();
        for (int i = 0; i < image.width * image.height; ++i)
          shown.pixels[(top + i / image.width) * shown.width + left + i % image.width] = image.pixels[i];
      }
    }
  }
  EXPECT_LT(redrawn, shown.pixels.size());
  EXPECT_TRUE(shown.pixels == drawPicture(played.content, {}, {.width = 483, .height = 301, .playback = last}).pixels);
}

TEST_F(Export, ACancelledGifLeavesNothing) {
  const std::string folder = testing::TempDir() + "cancelled-" + std::to_string(std::random_device()());
  std::filesystem::create_directory(folder);
  {
    PictureWriter writer({{fitted({8, 8}, {2, 2}), {}, {.width = 320, .height = 240}}}, folder + "/a.gif",
                         PictureFormat::Gif);
    while (writer.progress() < 0.2) writer.step();
  }
  EXPECT_TRUE(std::filesystem::remove(folder));
}

TEST_F(Export, AnSvgHoldsShapesAndEscapedText) {
  const std::string svg = drawSvg(fitted({12, 10}, {4, 4}), {}, {.dark = false, .title = "a<b>&\x01\xff"});
  EXPECT_THAT(svg, HasSubstr(">a&#60;b&#62;&#38;\uFFFD\uFFFD</text>"));
  EXPECT_THAT(svg, HasSubstr(">119</text>"));
  EXPECT_THAT(svg, HasSubstr(">hue: block</text>"));
  EXPECT_THAT(svg, HasSubstr(R"(width="1600" height="900" fill="#ffffff")"));
  EXPECT_THAT(svg, Not(HasSubstr("<image")));
}

TEST_F(Export, NumbersOnAnAxisKeepClearOfTheSelectedOne) {
  const Content content = fitted({24, 2}, {8, 2});
  const View view{.cellText = CellText::Thread, .selection = {.cell = Cell{0, 13}}, .showThreads = false};
  int withNeighbour = 0;
  for (int width = 800; width <= 1100; width += 30) {
    const std::string svg = drawSvg(content, view, {.width = width, .height = 400, .scale = 2});
    const auto leftOf = [&](int tick) {
      return std::stof(svg.substr(svg.rfind(" x=", svg.find(fmt::format(">{}</text>", tick))) + 4));
    };
    if (!svg.contains(">12</text>")) continue;
    ++withNeighbour;
    EXPECT_GE(leftOf(13) - leftOf(12), 31) << width;  // Two digits take 25 pixels.
  }
  EXPECT_GT(withNeighbour, 0);
}

TEST_F(Export, AnSvgOfLargeDataStaysSmall) {
  const std::string svg = drawSvg(fitted({1024, 1024}, {32, 32}), {}, {});
  EXPECT_THAT(svg, HasSubstr("data:image/png;base64,iVBORw0KGgo"));
  EXPECT_LT(svg.size(), 1'000'000);
}

TEST_F(Export, BuffersThatAreNotDrawnAreNamed) {
  Content content = fitted({4, 4}, {4, 4});
  for (int i = 0; i < 17; ++i) content = withInput(content, fmt::format("in{}", i), {4, 4});
  EXPECT_THAT(drawSvg(content, {}, {}), HasSubstr("2 more are checked but not shown: in15, in16."));
}

}  // namespace
}  // namespace gridlens::render
