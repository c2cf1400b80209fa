#include "scene/scene.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <numeric>

#include "source/text.hpp"
#include "ui/scene/reopening.hpp"
#include "ui/state/files.hpp"
#include "ui/state/workspace.hpp"
#include "window/driver.hpp"

namespace gridlens::test {
namespace {

constexpr const char* kOwnKernel = "__global__ void mine(int* out) {\n  out[threadIdx.x] = 7;\n}\n";

void saveUnder(const Window& window, const std::string& path) {
  window.place("file name");
  window.type(path);
  window.press("Return");
}

std::vector<render::Color> canvasOf(const Window& window, const std::string& name) {
  window.pointAt(render::Point{2, 2});
  window.settle();
  window.awaitRest();
  return pixelsIn(window.picture(name), window.place("canvas"));
}

TEST(SceneInWindow, ShowsTheReceiverTheSamePixelsMidAnimation) {
  const Folder folder;
  Window sender({"matmul-tiled", "--block", "2,2", "--color-by", "thread"});
  sender.settle();
  sender.click("last of C");
  sender.press("b");
  sender.place("sentence");
  sender.press("space");
  const auto seen = canvasOf(sender, "scene-sent");
  sender.press("ctrl+shift+e");
  saveUnder(sender, folder / "sent");
  sender.see("Saved /");
  sender.quit();

  const Window receiver({folder / "sent.gridlens"});
  receiver.place("sentence");
  const auto received = canvasOf(receiver, "scene-received");
  ASSERT_EQ(received.size(), seen.size());
  // The edge of a letter picks up a trace of its neighbour in the fonts' texture, which each run fills in its own
  // order.
  EXPECT_LT(std::inner_product(seen.begin(), seen.end(), received.begin(), 0, std::plus(), std::not_equal_to()), 200);
}

TEST(SceneInWindow, HoldsAComparisonAndMakesFiguresOfIt) {
  const Folder folder;
  scene::Side naive{.path = "transpose.cu", .text = source::openTarget("transpose")->text};
  scene::Side own{.path = "mine.cu", .text = kOwnKernel};
  scene::writeScene({naive, own, true}, folder / "two.gridlens");
  const Window window({"index-fill"});
  window.press("ctrl+o");
  saveUnder(window, folder.write("cut.gridlens", "gridlens scene 1\n"));
  window.see("it is cut short");
  window.press("ctrl+o");
  saveUnder(window, folder / "two.gridlens");
  EXPECT_LT(window.place("other first of out").left, window.place("first of out").left);
  window.settle();

  const std::string svg = folder.write("figure.svg", "earlier");
  window.press("ctrl+e");
  window.click("SVG");
  window.click("Light");
  window.enter("figure width", "1000");
  window.picture("figure-sheet");
  window.click("Save…");
  saveUnder(window, svg);
  window.see("exists");
  EXPECT_EQ(ui::readText(svg), "earlier");
  window.press("Return");
  window.see("Saved /");
  EXPECT_THAT(source::readFile(svg, 1 << 24),
              testing::AllOf(testing::HasSubstr(">mine in mine.cu</text>"), testing::HasSubstr(">Transpose</text>"),
                             testing::HasSubstr(R"(width="1000" height="900" fill="#ffffff")")));

  window.press("ctrl+e");
  window.click("GIF");
  window.click("Save…");
  saveUnder(window, folder / "grid");
  waitUntil([&] { return ui::isFile(folder / "grid.gif"); }, [] { return "the GIF"; });
  window.settle();
  EXPECT_THAT(source::readFile(folder / "grid.gif", 1 << 24), testing::StartsWith("GIF89a"));
}

TEST(SceneInWindow, KeepsTheThreadsOfAComparisonHidden) {
  const Folder folder;
  Window sender({"index-fill"});
  sender.settle();
  sender.press("p");
  sender.see("Grid");
  sender.press("t");
  sender.seeNo("Grid");
  sender.press("ctrl+shift+e");
  saveUnder(sender, folder / "sent");
  sender.see("Saved /");
  sender.quit();

  const Window receiver({folder / "sent.gridlens"});
  receiver.place("other first of out");
  receiver.settle();
  EXPECT_THAT(receiver.frame().text(), testing::Not(testing::HasSubstr("Grid")));
  receiver.press("t");
  receiver.see("Grid");
}

TEST(SceneInWindow, ShowsACapturedLaunchAndWillNotRunItsProgram) {
  const Window window({std::filesystem::path(__FILE__).replace_filename("../scene/version-1/captured.gridlens")});
  window.see("2 threads write past the end of grid.cells");
  window.settle();
  window.picture("scene-captured");
  window.press("ctrl+Return");
  window.see("is never run");
}

TEST(Reopening, BringsBackUnsavedEditsAndNoticesTheFileChanging) {
  const Folder folder;
  const Window::Environment environment{{"XDG_STATE_HOME", folder / "state"}};
  const ui::Drafts drafts(folder / "state/gridlens/drafts");
  const std::string path = folder.write("mine.cu", kOwnKernel);
  Window first({path, "--block", "24"}, environment);
  first.settle();
  first.click("code");
  first.press("ctrl+End");
  first.type("// edit");
  waitUntil([&] { return !drafts.all().empty() && drafts.all()[0].text.ends_with("edit"); }, [] { return "a draft"; });
  first.kill();

  folder.write("mine.cu", std::string(kOwnKernel) + "// theirs\n");
  Window second({}, environment);
  second.see("// edit");
  second.see(", 24>>>");
  second.see("has changed on disk");
  second.settle();
  EXPECT_EQ(second.quit(), 0);
  ASSERT_EQ(drafts.all().size(), 1U);

  ui::Draft damaged = drafts.all()[0];
  damaged.place = "{\"first\": 3}";
  drafts.keep(damaged);
  const Window third({}, environment);
  third.see("could not be restored in full");
  third.see("// edit");
}

TEST(Reopening, TwoWindowsKeepEachOthersEdits) {
  const Folder folder;
  const ui::Drafts drafts(folder.path());
  const auto open = [&] {
    return ui::Workspace(ui::Document::ofText("same"), pipeline::EngineChoice::Cpu, drafts, [] {});
  };
  ui::Workspace first = open(), second = open();
  first.keepDraft();
  second.absorbDrafts();
  EXPECT_EQ(drafts.all().size(), 1U);
  second.document.setText("changed");
  second.keepDraft();
  waitUntil(
      [&] {
        first.react(false);
        return drafts.all().size() == 2;
      },
      [] { return "both drafts"; });
  drafts.discardOldPlaces();
  EXPECT_THAT(drafts.all(), testing::UnorderedElementsAre(testing::Field(&ui::Draft::text, "same"),
                                                          testing::Field(&ui::Draft::text, "changed")));
}

TEST(Reopening, AnIdleWindowWritesItsDraftAgainIfThatIsDiscarded) {
  const Folder folder;
  const ui::Drafts drafts(folder / "state/gridlens/drafts");
  const Window window({folder.write("mine.cu", kOwnKernel)}, {{"XDG_STATE_HOME", folder / "state"}});
  window.settle();
  window.click("code");
  window.press("ctrl+End");
  window.type("// edit");
  window.press("Escape");
  const auto isKept = [&] { return !drafts.all().empty() && drafts.all()[0].text.ends_with("edit"); };
  waitUntil(isKept, [] { return "a draft"; });
  window.settle();
  window.awaitRest();
  drafts.discard(drafts.all().at(0).id);
  waitUntil(isKept, [] { return "the draft again"; });
  EXPECT_EQ(drafts.all().size(), 1U);
}

TEST(Reopening, PassesOverADraftWhoseStartDidNotFinish) {
  const Folder folder;
  const ui::Drafts drafts(folder.path());
  drafts.keep({.id = "one", .origin = "k.cu", .text = "text", .place = "{}"});
  EXPECT_TRUE(ui::Reopening(drafts).draft());
  const ui::Reopening hung(drafts);
  EXPECT_TRUE(hung.draft());
  const ui::Reopening next(drafts);
  EXPECT_FALSE(next.draft());
  EXPECT_TRUE(next.lastStartFailed());
  EXPECT_EQ(drafts.all().size(), 1U);
}

}  // namespace
}  // namespace gridlens::test
