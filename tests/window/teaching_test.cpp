#include <gmock/gmock.h>

#include "source/text.hpp"
#include "window/driver.hpp"
#include "window/teaching_kernels.hpp"

namespace gridlens::test {
namespace {

void seeWithin(const Window& window, const std::string& name, const std::string& text) {
  const auto shown = [&] { return window.frame().textIn(window.place(name)); };
  waitUntil([&] { return shown().contains(text); }, [&] { return text + " in " + shown(); });
}

void expectAllWithin(const Window& window, const render::Rect& screen) {
  for (const auto& [text, at] : window.frame().texts)
    EXPECT_TRUE(at.right <= screen.right && at.left >= screen.left) << text;
}

TEST(SmallWindow, StillHoldsThePictureAndEveryButton) {
  const Window window({"matmul-tiled", "--engine", "cpu", "--size", "800x500"});
  window.settle();
  EXPECT_GT(window.place("last of C").width(), 4);
  window.see("Whole grid");
  window.see("Arguments");
  expectAllWithin(window, {0, 0, 800, 500});
}

TEST(Compare, PinsChangesOneSideAndLinksThePictures) {
  const Folder folder;
  const Window window({folder.write("turn.cu", kTurn), "--engine", "cpu"});
  window.settle();
  window.press("p");
  seeWithin(window, "right heading", "The same so far");
  window.enter("PAD", "1");
  seeWithin(window, "left heading", "PAD = 0");
  seeWithin(window, "right heading", "PAD = 1");
  seeWithin(window, "figure bank ways", "32 → 1 32× fewer");
  window.see("FOCUS BLOCK (0)");
  window.picture("compare-padding");

  const float before = window.place("other last of out").width();
  window.scroll("last of out", 2);
  window.settle();
  EXPECT_GT(window.place("other last of out").width(), before);
  EXPECT_NEAR(window.place("other last of out").width(), window.place("last of out").width(), 1);

  window.press("x");
  seeWithin(window, "figure bank ways", "1 → 32 32× more");
  window.press("Right");
  window.settle();
  window.press("End");
  window.settle();
  seeWithin(window, "left progress", "out");
  EXPECT_EQ(window.frame().textIn(window.place("left progress")),
            window.frame().textIn(window.place("right progress")));
  window.click("close left");
  window.seeNo("PAD = 1");
  window.seeIn("PAD", "0");
}

TEST(Compare, ShowsAFixBeforeAndAfter) {
  const Folder folder;
  const Window window({folder.write("overrun.cu", kOverrun), "--engine", "cpu"});
  window.place("fix");
  window.settle();
  window.click("Before and after");
  seeWithin(window, "left heading", "1 fault");
  seeWithin(window, "right heading", "no faults");
  seeWithin(window, "figure faults", "1 → 0");
  window.picture("compare-fix");

  window.press("t");
  window.seeNo("Grid");
  window.press("ctrl+e");
  window.click("SVG");
  window.click("Save…");
  window.place("file name");
  window.type(folder / "fix.svg");
  window.press("Return");
  window.see("Saved /");
  const std::string svg = source::readFile(folder / "fix.svg", 1 << 24);
  for (const char* text : {">without if (i ", ">line 8: if (i ", ">1 fault<", ">no faults<", ">1 → 0<"})
    EXPECT_THAT(svg, testing::HasSubstr(text));
  EXPECT_THAT(svg, testing::Not(testing::HasSubstr(">Grid<")));
}

TEST(Compare, PairsTheAccessesOfTwoKernelsAndResetsItsThreads) {
  const Window window({"transpose-tiled", "--engine", "cpu"});
  window.click("page 3");
  window.place("left picture");
  window.settle();
  window.press("t");
  window.see("Grid");
  window.press("ctrl+r");
  window.seeNo("Grid");

  window.press("m");
  window.see("32 sectors of out");
  window.see("4 sectors of out");
  window.click("line 39: load in");
  window.seeNo("sectors of out");
  window.click("line 24: store out");
  window.seeNo("sectors of in");
}

TEST(Compare, ABannerLeavesTheSidesAlike) {
  const Folder folder;
  const Window window({folder.write("overrun.cu", kOverrun), "--engine", "cpu"});
  window.settle();
  window.press("p");
  seeWithin(window, "right heading", "The same so far");
  window.press("ctrl+shift+e");
  window.place("file name");
  window.type(folder / "sent");
  window.press("Return");
  window.see("Saved /");
  window.settle();
  window.picture("compare-banner");
  EXPECT_NEAR(window.place("other last of out").top, window.place("last of out").top, 1);
  EXPECT_NEAR(window.place("other last of out").width(), window.place("last of out").width(), 1);
  window.click("OK");
  window.seeNo("Saved /");
}

// Two kernels that differ in all that they do must look alike, but for their source.
TEST(Hide, GivesNothingAway) {
  const Folder folder;
  const std::string path = folder.write("kernel.cu", kOverrun);
  const Window window({path, "--engine", "cpu"});
  window.see("past the end");
  window.settle();
  window.click("last of out");
  window.see("out[19] = 7019");
  window.press("h");
  window.seeNo("past the end");
  window.settle();
  window.pointAt("last of out");
  window.see("out[19] = ?");
  window.settle();
  for (const char* secret : {"7019", "past the end", "fault", "wrote", "thread (3", "Block (2)"})
    EXPECT_THAT(window.frame().text(), testing::Not(testing::HasSubstr(secret)));
  EXPECT_FALSE(window.frame().places.contains("fault on line 8"));
  const render::Rect canvas = window.place("canvas");
  const auto faulty = pixelsIn(window.picture("hidden"), canvas);

  std::string other = kOverrun;
  other.replace(other.find("out[i]"), 6, "if (i < 5) out[n - 1 - i]");
  folder.write("kernel.cu", other);
  seeWithin(window, "code", "if");
  window.settle();
  EXPECT_TRUE(pixelsIn(window.picture("hidden-too"), canvas) == faulty);
  window.press("h");
  window.see("out[19] = 7000");
}

TEST(Present, FitsAProjectorAndFollowsAClicker) {
  const Folder folder;
  const Window window({folder.write("turn.cu", kTurn), "--engine", "cpu"});
  window.settle();
  const float small = window.place("block.x").height();
  window.press("F5");
  window.place("leave Present");
  window.settle();
  EXPECT_GT(window.place("block.x").height(), small * 1.3F);
  expectAllWithin(window, {0, 0, 1280, 720});
  window.enter("PAD", "1");
  window.click("Undo");
  window.seeIn("PAD", "0");

  window.press("b");
  window.see("Reveal the result");
  window.press("Next");
  window.seeNo("Reveal the result");
  for (const char* key : {"Next", "Next", "Next", "Prior"}) {
    window.settle();
    window.press(key);
  }
  window.place("lit line 10");
  window.picture("present");
  window.press("F1");
  EXPECT_LE(window.place("help sheet").bottom, 720);
  expectAllWithin(window, {0, 0, 1280, 720});
  window.press("Escape");
  window.press("Escape");
  window.see("gridlens");
}

TEST(Present, TurnsALessonsPagesAndResetsOne) {
  const Window window({"index-fill", "--engine", "cpu"});
  window.settle();
  window.press("F5");
  window.press("Next");
  window.see("Follow one cell Column");
  window.enter("block.x", "3");
  window.see("3×4 threads");
  window.click("Reset");
  window.see("8×4 threads");
  window.see("Follow one cell Column");
  window.press("Prior");
  window.see("A kernel is one function");
}

TEST(Present, ShowsTheWholeBankDiagramOnAProjector) {
  const Window window({"transpose-tiled", "--engine", "cpu", "--size", "1280x720"});
  window.settle();
  window.press("F5");
  window.place("leave Present");
  window.click("page 4");
  window.see("banks 0 to 31");
  window.settle();
  EXPECT_LE(window.place("lanes").bottom, 720);
}

TEST(Present, NoButtonOfAClickerRunsAProgram) {
  const Folder folder;
  const std::string path = folder.write("main.cu", kOverrun);
  const Window window({path, "--engine", "cpu"});
  window.settle();
  folder.write("main.cu", "int main() { return 0; }\n");
  window.see("not started");
  for (const char* key : {"F5", "Next", "Prior", "b", "period", "Return", "space", "Escape", "shift+F5", "Escape"})
    window.press(key);
  window.see("not started");
}

}  // namespace
}  // namespace gridlens::test
