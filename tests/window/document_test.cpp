#include "ui/state/document.hpp"

#include <gmock/gmock.h>

#include <filesystem>

#include "base/error.hpp"
#include "ui/state/drafts.hpp"
#include "ui/state/files.hpp"
#include "ui/state/numbers.hpp"
#include "window/driver.hpp"

namespace gridlens::ui {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

TEST(History, UndoesAGestureAtOnceAndForgetsTheFutureOnAChange) {
  History<int> history(0);
  history.set(1, "drag");
  history.set(2, "drag");
  history.endGesture();
  history.set(3, "drag");
  history.undo();
  EXPECT_EQ(history.now(), 2);
  history.undo();
  EXPECT_EQ(history.now(), 0);
  history.redo();
  history.set(7, "drag");
  EXPECT_FALSE(history.canRedo());
  history.undo();
  EXPECT_EQ(history.now(), 2);
}

TEST(Document, SavesWithTheFilesLineEndsPermissionsAndLink) {
  const test::Folder folder;
  const std::string real = folder.write("reál file.cu", "\xef\xbb\xbfone\r\ntwo\r\n");
  fs::permissions(real, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(real, folder / "link.cu");
  Document document = Document::ofFile(folder / "link.cu");
  EXPECT_EQ(document.text(), "one\ntwo\n");
  document.setText("one\n2\n");
  EXPECT_TRUE(document.unsaved());
  document.save();
  EXPECT_FALSE(document.unsaved());
  EXPECT_EQ(readText(real), "\xef\xbb\xbfone\r\n2\r\n");
  EXPECT_TRUE(fs::is_symlink(folder / "link.cu"));
  EXPECT_EQ(fs::status(real).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(Document, FollowsItsFileButNeverOverUnsavedEdits) {
  const test::Folder folder;
  Document document = Document::ofFile(folder.write("k.cu", "first"));
  folder.write("k.cu", "second");
  document.reload();
  EXPECT_EQ(document.text(), "second");
  EXPECT_FALSE(document.unsaved());

  document.setText("mine");
  folder.write("k.cu", "theirs");
  EXPECT_THROW(document.save(), Error);
  EXPECT_EQ(readText(folder / "k.cu"), "theirs");
  EXPECT_EQ(document.text(), "mine");
  ASSERT_TRUE(document.conflicts());
  document.resolve(true);
  EXPECT_EQ(document.text(), "theirs");
  document.history.undo();
  document.save();
  EXPECT_EQ(readText(folder / "k.cu"), "mine");
}

TEST(Document, CountsAsUnsavedWhileItsFileIsGone) {
  const test::Folder folder;
  Document document = Document::ofFile(folder.write("k.cu", "first"));
  fs::remove(folder / "k.cu");
  document.reload();
  EXPECT_TRUE(document.unsaved());
  folder.write("k.cu", "back");
  document.reload();
  EXPECT_EQ(document.text(), "back");
  EXPECT_FALSE(document.unsaved());
}

TEST(Document, KeepsItsTextUnsavedWhenSavingFails) {
  const test::Folder folder;
  Document document = Document::ofText("text");
  EXPECT_THROW(document.saveAs(folder / "missing/k.cu"), Error);
  EXPECT_TRUE(document.unsaved());
  EXPECT_EQ(document.kind(), Document::Kind::Pasted);
}

TEST(Document, NeverSavesOverALesson) {
  Document document = Document::ofLesson({.path = "lesson.cu", .text = "text"});
  document.setText("edited");
  EXPECT_THROW(document.save(), Error);
  document.reset();
  EXPECT_EQ(document.text(), "text");
}

TEST(Document, MovesSwitchedOffBarriersWithTheirLines) {
  Document document = Document::ofText("a\nsync 1\nb\nsync 2\n");
  document.change([](source::Settings& settings) { settings.skippedBarrierLines = {2, 4}; });
  document.setText("a\nsync 1\nb\nnew\nsync 2\n");
  EXPECT_THAT(document.settings().skippedBarrierLines, ElementsAre(2, 5));
  document.setText("a\nb\nnew\nsync 2\n");
  EXPECT_THAT(document.settings().skippedBarrierLines, ElementsAre(4));
}

TEST(Document, RefusesTextPastTheLimit) {
  EXPECT_THROW(Document::ofText(std::string(source::kMaxSourceBytes + 1, ' ')), Error);
}

TEST(Drafts, KeepTextExactlyUntilDiscarded) {
  const test::Folder folder;
  const Drafts drafts(folder / "new/drafts");
  drafts.keep({"one", "/a b/k.cu", "\n  text\n"});
  ASSERT_EQ(drafts.all().size(), 1U);
  EXPECT_EQ(drafts.all()[0].origin, "/a b/k.cu");
  EXPECT_EQ(drafts.all()[0].text, "\n  text\n");
  drafts.discard("one");
  EXPECT_TRUE(drafts.all().empty());
}

TEST(TypedNumbers, AreTakenWholeOrRefused) {
  EXPECT_EQ(parseNumber<uint32_t>("x", " 16 "), 16U);
  for (const char* text : {"", "-1", "1.5", "16x", "4294967296"})
    EXPECT_THROW(parseNumber<uint32_t>("x", text), Error) << text;
}

}  // namespace
}  // namespace gridlens::ui
