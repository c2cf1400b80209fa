#include <fmt/ranges.h>

#include "scene/scenes.hpp"

namespace gridlens::scene {
namespace {

constexpr std::string_view kScaling = R"(/* gridlens
  input in[n] = data/in.npy
  output out[n]
  param n = 4
*/
#include "../common/factor.h"
#include <offset.h>
#include <cuda_fp16.h>
__global__ void scale(const int* in, int* out, int n) {
  if (threadIdx.x < n) out[threadIdx.x] = in[threadIdx.x] * FACTOR + OFFSET + EXTRA;
})";

TEST_F(Scenes, HoldAllTheirFilesAndNoneOfTheSendersFolders) {
  const std::string kernel = save("own/src/scale.cu", kScaling);
  save("own/common/factor.h", "#include \"deep/offset.h\"\n#define FACTOR (BASE + 1)\n");
  save("own/common/deep/offset.h", "#define BASE 2\n");
  save("own/library/offset.h", "// caf\xe9\n#define OFFSET 100\n");
  saveInts("own/src/data/in.npy", {1, 2, 3, 4});
  const std::string right = saveInts("own/right.npy", {104, 107, 110, 0});
  const std::string sent =
      render({kernel, "-I", at("own/library"), "-D", "EXTRA=1", "--expect", "out=" + right}, "sent.gridlens");
  std::filesystem::remove_all(at("own"));

  const cli::Checked checked = check({sent});
  EXPECT_THAT(valuesOf<int>(checked, "out"), ElementsAre(104, 107, 110, 113));
  EXPECT_EQ(checked.report.findings.at(0).kind, FindingKind::WrongValue);
  EXPECT_THAT(archiveIn(sent).description, Not(HasSubstr("sender-")));

  const std::string again = render({sent, "--input", "in=" + saveInts("other.npy", {0, 0, 0, 1})}, "again.gridlens");
  std::filesystem::remove(sent);
  EXPECT_THAT(valuesOf<int>(check({again}), "out"), ElementsAre(101, 101, 101, 104));
}

TEST_F(Scenes, HoldTheLessonsThatTheyNeed) {
  const Scene scene = readScene(render({"matmul-tiled", "--reference", "matmul"}, "a.gridlens"));
  EXPECT_EQ(scene.first.lesson, source::openTarget("matmul-tiled")->original);
  EXPECT_TRUE(source::isBundled(scene.first.settings.reference));
  EXPECT_TRUE(check({at("a.gridlens")}).report.valuesChecked);
}

TEST_F(Scenes, ComeBackAsTheSamePixels) {
  for (Words words :
       {Words{"index-fill", "--block", "3,2", "--color-by", "warp"}, Words{"index-fill", "--result", "hidden"},
        Words{"matmul-tiled", "--focus", "1,1", "--step", "2.4"},
        Words{"transpose", "--whole-grid", "--step", "1.5"}}) {
    SCOPED_TRACE(fmt::format("{}", words));
    const std::string sent = render(words, "a.gridlens"),
                      plain = bytesIn(render({words[0], "--size", "640x400"}, "plain.png"));
    words.insert(words.end(), {"--size", "640x400"});
    const std::string direct = bytesIn(render(words, "direct.png"));
    EXPECT_TRUE(bytesIn(render({sent, "--size", "640x400"}, "sent.png")) == direct);
    EXPECT_FALSE(plain == direct);
  }
}

TEST_F(Scenes, KeepEverySettingAndBothSides) {
  Side side{
      .text = "// \xff\x1b no kernel\n",
      .settings = {.kernel = "k<int>",
                   .block = Dim3{1, 2, 3},
                   .grid = Dim3{0, 5, 6},
                   .sharedBytes = 7,
                   .values = {{"n", "0x10"}},
                   .shapes = {{"a", {{4, 3, 2}, 3, 1}}},
                   .inputs = {{"a", {source::Input::Kind::Constant, HUGE_VAL, 0.1, UINT64_MAX, 9, "", {{5, "1, 2"}}}}},
                   .defines = {"A=\"b\""},
                   .loopBudget = 99,
                   .skippedBarrierLines = {3}},
      .asKernels = true,
      .page = 2,
      .view = {render::ColorMode::Lane,
               render::CellText::Index,
               {1, 2, 3},
               {},
               {{"a", {2.5, 0.1, 0.7}}},
               "a",
               true,
               {1, 0.2F, 0.9F, 3},
               false,
               false,
               true},
      .selection = {"a", -3, 7, 1},
      .marked = {"b", 2},
      .moment = {{render::Showing::Block, {1, 2, 3}, Grain::Warp, 4, 1}, 0.3F, 0.25, {{"tile", 5}}}};
  Scene scene{side, side, true, true, true, "memory", false};
  scene.first.path = at("a.gridlens!/k.cu");
  scene.second->path = at("a.gridlens!/second/k.cu");
  scene.second->text = "other";
  EXPECT_TRUE(sceneOfNote(noteOf(scene)) == scene);
  writeScene(scene, at("a.gridlens"));
  Scene read = readScene(at("a.gridlens"));
  for (Side* each : sidesOf(read)) each->files.reset();
  EXPECT_TRUE(read == scene);
}

TEST_F(Scenes, KeepEveryDigitOfAConstant) {
  const std::string file = save("k.cu", "__global__ void k(long long* a) { a[threadIdx.x] += 1; }");
  const std::string sent = render({file, "--input", "a=-1234567890123456789"}, "a.gridlens");
  EXPECT_EQ(valuesOf<int64_t>(check({sent}), "a").at(0), -1234567890123456788);
}

TEST_F(Scenes, OpenWithASizeInABoolField) {
  const std::string file = save("k.cu", "struct O { bool width; };\n__global__ void k(int* a, O o) { *a = o.width; }");
  const std::string sent = edited(render({file}, "a.gridlens"), R"("o.width":1.0)", R"("o.width":64.0)");
  EXPECT_EQ(valuesOf<int>(check({sent}), "a").at(0), 1);
}

TEST_F(Scenes, KeepTheirLaunchWhereAReleaseGuessesOtherwise) {
  const std::string sent =
      render({save("k.cu", "__global__ void k(int* out) { out[threadIdx.x] = 1; }")}, "a.gridlens");
  const Launch saved = check({sent}).run.launch();
  EXPECT_FALSE(check({sent}).run.settings.block);
  const auto block = [](uint32_t x) { return fmt::format("\"block\":[{},1,1]", x); };
  const Launch pinned = check({edited(sent, block(saved.block.x), block(7))}).run.launch();
  EXPECT_EQ(pinned.block.x, 7U);
  EXPECT_EQ(pinned.grid, saved.grid);
  EXPECT_EQ(pinned.buffers[0].shape, saved.buffers[0].shape);
}

TEST_F(Scenes, HoldAProgramsLaunchAndNeverRunTheProgram) {
  save("own/kernel.cuh", R"(#include <cassert>
__constant__ int bias;
__global__ void add(int* data, int n) { assert(n > 0); data[threadIdx.x] += bias; })");
  const std::string program = save("own/main.cu", R"(#include <cstdio>
#include "kernel.cuh"
int main() {
  fclose(fopen("ran", "w"));
  int host[3] = {1, 2, 3}, ten = 10, *data;
  cudaMalloc(&data, sizeof host);
  cudaMemcpy(data, host, sizeof host, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(bias, &ten, sizeof ten);
  add<<<1, 4>>>(data, 3);
})");
  const auto before = std::filesystem::current_path();
  std::filesystem::current_path(folder);
  const std::string sent = render({program}, "sent.gridlens"),
                    direct = bytesIn(render({program, "--step", "0.5"}, "a.png"));
  EXPECT_TRUE(std::filesystem::remove("ran"));
  std::filesystem::remove_all("own");

  const cli::Checked checked = check({sent});
  EXPECT_THAT(valuesOf<int>(checked, "data"), ElementsAre(11, 12, 13));
  EXPECT_EQ(checked.report.findings.at(0).file, sent + "!/kernel.cuh");
  EXPECT_TRUE(check({sent, "--block", "3"}).report.findings.size() < checked.report.findings.size());
  EXPECT_TRUE(bytesIn(render({sent, "--step", "0.5"}, "b.png")) == direct);
  EXPECT_EQ(cli::checkCommand(optionsOf("check", {sent})), cli::kFaulty);
  EXPECT_EQ(cli::checkCommand(optionsOf("check", {sent, "--try-fix"})), cli::kFailed);
  Scene bare = readScene(sent);
  bare.first.capture.reset();
  writeScene(bare, at("bare.gridlens"));
  EXPECT_EQ(check({at("bare.gridlens")}).run.launch().kernel->name, "add");
  EXPECT_FALSE(std::filesystem::exists("ran"));
  std::filesystem::current_path(before);

  const Archive archive = archiveIn(sent);
  std::string all = archive.description;
  for (const Blob& blob : archive.blobs)
    all += source::replaced(source::replaced(textOf(*blob), "\n.b8 ", ","), " ", "");
  const std::string_view name = "sender-";
  EXPECT_FALSE(all.contains(name));
  EXPECT_FALSE(all.contains(fmt::to_string(fmt::join(std::vector<int>(name.begin(), name.end()), ","))));
}

// These files never change. If a test of them fails, scenes that people have saved no longer open as they were.
TEST_F(Scenes, OfVersion1OpenWithTheirIncludesAndData) {
  const cli::Checked checked = check({kKernelScene});
  EXPECT_EQ(checked.run.launch().block, (Dim3{4, 1, 1}));
  EXPECT_EQ(checked.run.launch().grid, (Dim3{2, 1, 1}));
  EXPECT_THAT(valuesOf<int>(checked, "in"), ElementsAre(5, 4, 3, 2, 1, 0));
  EXPECT_THAT(valuesOf<int>(checked, "ramp"), ElementsAre(0, 1, 2, 3, 0, 1));
  EXPECT_THAT(valuesOf<int>(checked, "noise"), ElementsAre(79, 12, 84, 32, 98, 86));
  EXPECT_THAT(valuesOf<int>(checked, "out"), ElementsAre(7915, 1213, 8411, 3209, 9803, 8602));
  ASSERT_EQ(checked.report.findings.at(0).kind, FindingKind::WrongValue);
  EXPECT_EQ(checked.report.findings[0].elements.size(), 1U);
  const Side side = readScene(kKernelScene).first;
  EXPECT_EQ(side.view.colorMode, render::ColorMode::ThreadX);
  EXPECT_EQ(side.moment.at, (render::Position{render::Showing::Block, {1, 0, 0}, Grain::Action, 1}));
  EXPECT_EQ(side.moment.progress, 0.5F);
}

TEST_F(Scenes, OfVersion1OpenWithTheirCapturedLaunch) {
  const cli::Checked checked = check({kCapturedScene});
  EXPECT_EQ(checked.run.launch().kernel->name, "shift");
  EXPECT_THAT(valuesOf<float>(checked, "grid.cells"), ElementsAre(10.5, 11.5, 12.5, 13.5, 14.5, 15.5));
  const Finding& finding = checked.report.findings.at(0);
  EXPECT_EQ(finding.kind, FindingKind::OutOfBounds);
  EXPECT_EQ(finding.buffer, "grid.cells");
  EXPECT_EQ(checked.run.trace->arrays.at(finding.array).name, "grid.cells");
  EXPECT_EQ(finding.elements.first(), 6);
  EXPECT_EQ(finding.elements.size(), 2U);
  EXPECT_TRUE(check({kCapturedScene, "--block", "3"}).run.trace->faults.empty());
}

}  // namespace
}  // namespace gridlens::scene
