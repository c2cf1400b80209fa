#include <gmock/gmock.h>
#include <imgui.h>

#include "played.hpp"
#include "render/lanes.hpp"
#include "render/moment.hpp"
#include "render/stage.hpp"
#include "render/timeline_bar.hpp"

namespace gridlens::render {
namespace {

using Animated = WithOpenGl;

void play(Screen& screen, const Playback& playback) {
  screen.canvas.play(playback);
  screen.settle();
}

Color threadColor(const Content& content, uint32_t thread) {
  const Stage stage(content);
  return colorOf(stage.paintOf(stage.panels().back(), ColorMode::BlockAndThread, kColors, 0).coloring, thread, 0, 0);
}

TEST(Moment, LeavesOutThreadsThatAGuardKeepsFromTheAccess) {
  // With k = 2 only the threads with tx < 2 load from A, though all do that line and store into the tile.
  const Played product(tiledProduct("2"), 0);
  EXPECT_EQ(Moment(*product.replay, stretchOf(product.after(1))).active[0], 0xffffU);

  const auto file = source::kernelFileFromText(
      "/* gridlens\n output out[8]\n block 8\n*/\n"
      "__global__ void some(int* out) { if (threadIdx.x < 3) out[threadIdx.x] = 1; }\n",
      "some.cu");
  const Played guarded(source::Builder().build(file, {}), 0);
  EXPECT_EQ(Moment(*guarded.replay, stretchOf(guarded.after(1))).active[0], 0b111U);
}

TEST_F(Animated, AValueFliesIntoItsSharedCellInItsThreadsColour) {
  const Played played(tiledProduct(), 4);
  const Color color = threadColor(played.content, 4 * 16 + 6);
  Screen screen(played.content);
  play(screen, played.after(0));
  const Rect from = screen.rectOf(5 * 12 + 2, played.array("A")), to = screen.rectOf(6, played.array("As"));
  EXPECT_LT(to.bottom, screen.rectOf(0, played.array("A")).top);
  EXPECT_LT(to.right, screen.rectOf(0, played.array("B")).left);
  EXPECT_EQ(screen.colorOf(to), kColors.cell);
  const Rect between = Rect::around((from.centre() + to.centre()) * 0.5F, 36);
  EXPECT_EQ(screen.count(between, color, 0), 0);

  play(screen, played.after(0, 0.39F));
  EXPECT_GT(screen.count(between, color, 0), 50);
  EXPECT_EQ(screen.colorOf(to), kColors.cell);
  play(screen, played.after(1));
  EXPECT_EQ(screen.colorOf(to), color);
  EXPECT_EQ(screen.colorOf(from), color);
}

TEST_F(Animated, FreshStaleZeroFilledAndUnwrittenCellsDiffer) {
  const Played played(tiledProduct("6"), 0);
  Screen screen(played.content);
  const auto colorAfter = [&](size_t actions, int64_t element) {
    play(screen, played.after(actions));
    return screen.colorOf(screen.rectOf(element, played.array("Bs")));
  };
  // A round has two loads, a barrier, four products and a barrier.
  const std::array looks{colorAfter(1, 12), colorAfter(2, 12), colorAfter(9, 12), colorAfter(10, 12)};
  for (size_t a = 0; a < looks.size(); ++a)
    for (size_t b = 0; b < a; ++b) EXPECT_GT(difference(looks[a], looks[b]), 20) << a << " and " << b;
  EXPECT_EQ(looks[3], kColors.canvas);
}

TEST_F(Animated, SteppingBackGivesTheSamePictureAndStoppingThePlainOne) {
  const Played played(tiledTranspose(), 1);
  Screen screen(played.content);
  const Image plain = screen.image;
  play(screen, played.after(1));
  const Image first = screen.image;
  play(screen, played.after(3));
  EXPECT_FALSE(screen.image.pixels == first.pixels);
  play(screen, played.after(1));
  EXPECT_TRUE(screen.image.pixels == first.pixels);
  play(screen, {});
  EXPECT_TRUE(screen.image.pixels == plain.pixels);
  play(screen, Played(tiledProduct(), 0).after(1));
  EXPECT_TRUE(screen.image.pixels == plain.pixels) << "a Replay of another launch";
}

TEST_F(Animated, AWarpWaitsWhileAnotherWorks) {
  const Played played(tiledTranspose(), 0);
  const auto& steps = played.replay->timeline.steps;
  const auto waits = std::ranges::find_if(steps, [](const Step& step) { return step.waits; });
  Screen screen(played.content);
  play(screen, {played.replay, static_cast<uint32_t>(waits - steps.begin()) + 1, 0, Grain::Warp});
  EXPECT_GT(screen.count(screen.canvas.rectOfThread(3).value(), kColors.text, 0), 8);
  EXPECT_EQ(screen.count(screen.canvas.rectOfThread(35).value(), kColors.text, 0), 0);
}

TEST_F(Animated, TheViewGoesToTheBlockInALargeGridAndBack) {
  const Played played(tiledTranspose("512", "512"), 64 * 40 + 9);
  Screen screen(played.content);
  play(screen, played.after(1));
  EXPECT_GT(screen.rectOf(320 * 512 + 72, played.array("in")).width(), 10);
  EXPECT_GT(screen.rectOf(79 * 512 + 327, played.array("out")).width(), 10);
  play(screen, {});
  EXPECT_TRUE(screen.view.cameras.empty());
}

TEST_F(Animated, ASharedCellCanBeSelectedAndItsArrayReshaped) {
  const Played played(tiledProduct(), 0);
  Screen screen(played.content);
  Playback playback = played.after(2);
  playback.columns["As"] = 8;
  play(screen, playback);
  const int tile = played.array("As");
  EXPECT_EQ(screen.rectOf(7, tile).top, screen.rectOf(0, tile).top);
  screen.click(screen.rectOf(9, tile).centre());
  EXPECT_EQ(screen.view.selection.cell, (Cell{tile, 9}));
}

TEST_F(Animated, TheWholeGridFillsInTheOrderOfTheGpu) {
  const Content onCpu = fitted({8, 8}, {4, 4});
  const auto filled = [](const Content& content) {
    Screen screen(content);
    const std::array<int64_t, 4> corners{9, 13, 41, 45};
    const Image whole = screen.image;
    play(screen, {.gridShare = 0.5});
    std::vector<bool> same;
    for (const int64_t element : corners) {
      const Point at = screen.rectOf(element).point(0.4F, 0.16F);
      same.push_back(screen.colorAt(at) == whole.at(static_cast<int>(at.x), static_cast<int>(at.y)));
    }
    return same;
  };
  EXPECT_THAT(filled(onCpu), testing::ElementsAre(true, true, false, false));
  const auto onGpu = [](Trace& trace) { trace.blocks = planeOf<BlockRun>({{0, 3}, {1, 0}, {2, 2}, {3, 1}}); };
  EXPECT_THAT(filled(withTrace(onCpu, onGpu)), testing::ElementsAre(false, true, false, true));
}

TEST_F(Animated, LitCellsShowHoweverSmall) {
  for (const uint32_t side : {8U, 1024U}) {
    Screen screen(fitted({side, side}, {4, 4}));
    const Rect around = screen.rectOf(3 * side + 5).grown(3);
    const int before = screen.count(around, kColors.warning, 0);
    Light light;
    light.elements.append(3 * side + 5);
    screen.canvas.light({light});
    screen.settle();
    EXPECT_GE(screen.count(around, kColors.warning, 0), before + 4) << side;
  }
}

TEST_F(Animated, ABankConflictIsAPileInOneBank) {
  analysis::Request request{.isShared = true, .bytes = 4, .cost = 32, .least = 1, .ways = 32};
  for (uint32_t lane = 0; lane < 32; ++lane) request.lanes.push_back({.lane = lane, .offset = 128 * lane + 8});
  OffscreenGui gui(320, 240, true, 1);
  gui.frame([&] {
    ImGuiPainter painter(gui.theme(), ImGui::GetWindowDrawList());
    drawLanes(painter, {0, 0, 320, 240}, request);
    for (const float height : {170.0F, 240.0F}) EXPECT_LE(lanesHeight(painter, request, {0, 0, 320, height}), height);
  });
  const Image image = gui.image();
  EXPECT_EQ(image.at(25, 171), colorOfRamp(1));
  EXPECT_EQ(image.at(35, 171), kColors.cell);
}

TEST(Moment, AnAtomicFliesFromItsThreadWithoutAValue) {
  const Played played(test::setupOf(R"(/* gridlens
  output total[1] = 0
  block  8
*/
__global__ void count(int* total) { atomicAdd(total, 1); })"),
                      0);
  const Moment moment(*played.replay, {0, played.replay->timeline.end()});
  ASSERT_EQ(moment.carried.size(), 8);
  for (const Carried& carried : moment.carried)
    EXPECT_EQ(std::tie(carried.from, carried.to, carried.text), std::tuple(ReplayCell{}, ReplayCell{0, 0}, ""));
}

TEST(Playback, PlaysEveryStretchAndScrubsToItsEnds) {
  const Played played(tiledProduct(), 0);
  const Timeline& timeline = played.replay->timeline;
  Playback playback = played.after(0);
  std::vector<uint32_t> ends;
  while (advance(playback, 0.03, 9))
    if (ends.empty() || ends.back() != stretchOf(playback).end) ends.push_back(stretchOf(playback).end);
  EXPECT_EQ(ends, timeline.actionEnds);

  const Rect bar{0, 0, static_cast<float>(ends.size()) * 10, 30};
  scrub(playback, bar, 31);
  EXPECT_EQ(playback, played.after(3));
  scrub(playback, bar, 1e4);
  EXPECT_EQ(playback.position, timeline.end());
  scrub(playback, bar, -5);
  EXPECT_THAT(sentenceOf(playback, *played.content.trace), testing::HasSubstr("one legal order"));
}

}  // namespace
}  // namespace gridlens::render
