#include <gmock/gmock.h>

#include "source/npy.hpp"
#include "ui/state/drafts.hpp"
#include "ui/state/files.hpp"
#include "window/driver.hpp"

namespace gridlens::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

const std::string kUnguarded = R"(__global__ void twice(const int* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * in[i];
}
)";

const std::string kGuarded = R"(__global__ void twice(const int* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}
)";

std::vector<std::string> sized(const std::string& path, int n) {
  return {path, "--block", "8", "--set", "n=" + std::to_string(n)};
}

void typeAtTheEnd(const Window& window, const std::string& text) {
  window.click(window.place("code").point(0.5F, 0.97F));
  window.press("ctrl+End");
  window.type(text);
}

TEST(OwnKernel, AFaultIsMarkedAndMendedWithOneClickThatCanBeUndone) {
  const Folder folder;
  const std::string path = folder.write("100% ##mine.cu", kUnguarded);
  const Window window(sized(path, 20));
  window.see("100% ##mine.cu · twice");
  window.place("fault on line 3");
  window.seeNo("No faults found");
  window.click("The sizes are right");
  window.see("tried: no findings");
  window.click("Show me");
  window.see("outside the buffer");
  window.picture("unguarded");
  window.click("fix");
  window.see("No faults found");
  window.see("if (i");
  EXPECT_EQ(ui::readText(path), kUnguarded);
  window.press("ctrl+z");
  window.place("fault on line 3");
  window.seeNo("unsaved");
}

TEST(OwnKernel, ACleanReportSaysWhatItLeftOutAndTriesMore) {
  const Folder folder;
  const Window window(sized(folder.write("k.cu", kUnguarded), 8));
  window.see("so a missing guard cannot show");
  window.picture("untested");
  window.click("Try several blocks and a ragged size");
  window.place("fault on line 3");
}

TEST(OwnKernel, EditsCompileAndSaveAndErrorsLeaveAStalePicture) {
  const Folder folder;
  const std::string path = folder.write("k.cu", kGuarded);
  const Window window(sized(path, 20));
  window.settle();
  typeAtTheEnd(window, "__device__ int a = oops;");
  window.see("The kernel does not compile");
  window.see("Stale");
  window.place("fault on line 5");
  window.place("last of out");
  window.picture("compile-error");
  window.press("Home");
  window.type("// ");
  window.see("No faults found");
  window.seeNo("Stale");
  window.press("ctrl+s");
  window.seeNo("unsaved");
  EXPECT_EQ(ui::readText(path), kGuarded + "// __device__ int a = oops;");
}

TEST(OwnKernel, FollowsOutsideChangesWithoutLosingEdits) {
  const Folder folder;
  folder.write("factor.h", "#define FACTOR 3\n");
  const Window window(sized(folder.write("k.cu", kGuarded), 20));
  window.settle();
  window.click("last of out");
  folder.write("k.cu",
               "#include \"factor.h\"\n__global__ void f(int* out, int n) {\n  int i = blockIdx.x * 8 + threadIdx.x;\n "
               " if (i < n) out[i] = FACTOR * i;\n}\n");
  window.see("k.cu · f");
  window.settle();
  window.click("last of out");
  window.see("out[19] = 57");
  folder.write("factor.h", "#define FACTOR 10\n");
  window.see("out[19] = 190");

  typeAtTheEnd(window, "// mine");
  folder.write("k.cu", kGuarded);
  window.see("has changed on disk");
  window.see("// mine");
  window.picture("conflict");
  window.click("Load the file");
  window.see("k.cu · twice");
  window.press("ctrl+z");
  window.see("// mine");
}

TEST(OwnKernel, UnsavedTextOutlivesACrashAnotherLessonAndQuitting) {
  const Folder state;
  const ui::Drafts drafts(state / "gridlens/drafts");
  const Window::Environment environment{{"XDG_STATE_HOME", state.path()}};
  Window crashing({"index-fill"}, environment);
  typeAtTheEnd(crashing, "// first");
  waitUntil([&] { return !drafts.all().empty() && drafts.all()[0].text.ends_with("// first"); },
            [] { return "a draft"; });
  crashing.kill();

  Window window({"index-fill"}, environment);
  window.see("You left unsaved edits");
  window.click("Restore them");
  typeAtTheEnd(window, " second");
  window.press("ctrl+Next");
  window.see("Lesson 2");
  window.click("File");
  window.click("Unsaved: index-fill.cu");
  typeAtTheEnd(window, " third");
  EXPECT_EQ(window.quit(), 0);
  ASSERT_EQ(drafts.all().size(), 1U);
  EXPECT_THAT(drafts.all()[0].text, EndsWith("// first second third"));
}

TEST(OwnKernel, IsOpenedPastedAndSavedThroughTheChooser) {
  const Folder folder;
  folder.write("k.cu", kGuarded);
  const Window window({});
  window.click("Open…");
  window.type(folder.path());
  window.press("Return");
  window.picture("chooser");
  window.click("k.cu");
  window.see("k.cu · twice");

  typeAtTheEnd(window, "// copied");
  for (const char* keys : {"ctrl+a", "ctrl+c", "Escape", "ctrl+v"}) window.press(keys);
  window.see("untitled.cu · twice");
  window.press("ctrl+s");
  window.type("k");
  window.press("Return");
  window.see("k.cu exists");
  EXPECT_EQ(ui::readText(folder / "k.cu"), kGuarded);
  window.type("other");
  window.press("Return");
  window.see("other.cu · twice");
  EXPECT_THAT(ui::readText(folder / "other.cu"), HasSubstr("// copied"));
}

TEST(OwnKernel, InputsAndShapesCanBeChanged) {
  const Folder folder;
  const Window window(sized(folder.write("k.cu", kGuarded), 4));
  window.settle();
  window.click("first of in");
  window.enter("before the launch", "21");
  window.see("in[0] = 21");
  window.settle();
  window.click("first of out");
  window.see("out[0] = 42");

  const std::vector<int> numbers{7, 8, 9, 10};
  source::writeNpy(folder / "in.npy", ptx::scalarType(ptx::Type::S32), {{4, 1, 1}}, std::as_bytes(std::span(numbers)));
  window.click("in");
  window.click(".npy file");
  window.click("in.npy");
  window.see("out[0] = 14");
  window.click("in");
  window.click("constant");
  window.enter("value", "50");
  window.see("out[0] = 100");
  window.picture("buffer");
  window.enter("shape", "3");
  window.place("fault on line 3");
}

TEST(OwnKernel, ChoosesAmongKernelsPrintsAndOffersALargerLoopBudget) {
  const Folder folder;
  const Window window({folder.write("k.cu", R"(#include <stdio.h>
__global__ void hello(int* out) { out[0] = 1; printf("%d%%s ##done\n", 100); }
__global__ void spin(volatile int* out) { out[0] = 0; while (out[0] == 0) {} }
)"),
                       "--kernel", "hello", "--block", "1", "--grid", "1"});
  window.see("100%s ##done");
  window.click("Kernel");
  window.click("spin");
  window.see("Let loops run 16 times as long");
  window.picture("endless");
}

TEST(OwnKernel, ABarrierIsSwitchedOffAndOnInTheSource) {
  const Folder folder;
  const Window window({folder.write("k.cu", R"(__global__ void reverse(int* out) {
  __shared__ int s[64];
  s[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = s[63 - threadIdx.x];
}
)"),
                       "--block", "64", "--shape", "out=64"});
  window.see("No faults found");
  window.click("barrier on line 4");
  window.see("The barrier on line 4 is switched off");
  window.place("fault on line 5");
  window.picture("barrier-off");
  window.click("barrier on line 4");
  window.see("No faults found");
}

}  // namespace
}  // namespace gridlens::test
