#include "scene/scenes.hpp"

namespace gridlens::scene {
namespace {

using FigureOfTwo = Scenes;

constexpr const char* kFill = R"(/* gridlens
  output out[20]
  block  8
*/
__global__ void fill(int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = i;
})";

Scene beforeAndAfter() {
  Side before{.path = "fill.cu", .text = kFill}, after = before;
  after.text = source::replaced(kFill, "  out[i]", "  if (i >= 20) return;\n  out[i]");
  return {after, before, true};
}

TEST_F(FigureOfTwo, HasTheHeadingsAndCountsOfTheWindow) {
  Scene scene = beforeAndAfter();
  scene.first.view.showThreads = false;
  writeScene(scene, at("two.gridlens"));
  const std::string svg = bytesIn(render({at("two.gridlens")}, "two.svg"));
  for (const char* text :
       {">without if (i ", ">line 7: if (i ", ">1 fault<", ">no faults<", ">global stores<", ">1 → 0<"})
    EXPECT_THAT(svg, HasSubstr(text));
  EXPECT_LT(svg.find(">without if"), svg.find(">line 7: if"));
  EXPECT_THAT(svg, Not(HasSubstr(">Grid<")));
}

TEST_F(FigureOfTwo, ShowsTheThreadsAsTheSenderChose) {
  for (const bool shown : {false, true}) {
    Scene scene = beforeAndAfter();
    scene.first.view.showThreads = !shown;
    scene.comparedThreads = shown;
    writeScene(scene, at("two.gridlens"));
    EXPECT_EQ(bytesIn(render({at("two.gridlens")}, "two.svg")).contains(">Grid<"), shown);
  }
}

TEST_F(FigureOfTwo, KeepsAHiddenResultHidden) {
  writeScene(beforeAndAfter(), at("two.gridlens"));
  const std::string svg = bytesIn(render({at("two.gridlens"), "--result", "hidden"}, "two.svg"));
  EXPECT_THAT(svg, testing::AllOf(Not(HasSubstr("fault")), Not(HasSubstr("global stores"))));
}

}  // namespace
}  // namespace gridlens::scene
