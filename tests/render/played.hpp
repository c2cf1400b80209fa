#pragma once

#include "cpu/engine.hpp"
#include "cpu/replay.hpp"
#include "screen.hpp"
#include "support/launches.hpp"

namespace gridlens::render {

// 3 × 3 blocks of 4 × 4 threads.
inline source::Setup tiledProduct(const char* k = "12") {
  return test::lessonSetup("matmul-tiled", {.values = {{"m", "12"}, {"n", "12"}, {"k", k}}});
}

// Blocks of two warps.
inline source::Setup tiledTranspose(const char* width = "24", const char* height = "16") {
  return test::lessonSetup("transpose-tiled", {.block = Dim3{8, 8}, .values = {{"width", width}, {"height", height}}});
}

// A real launch, and one of its blocks.
struct Played {
  Played(const source::Setup& setup, uint32_t block)
      : content{setup.launch, std::make_shared<Trace>(cpu::makeEngine()->run(*setup.launch, {}))},
        replay(cpu::makeReplay(setup.launch, block)) {
    for (const source::Placement& hint : setup.layout)
      content.placements.push_back(
          {hint.buffer, hint.side == source::Placement::Side::Left ? Placement::Side::Left : Placement::Side::Above,
           hint.of});
  }

  int array(std::string_view name) const {
    return static_cast<int>(std::ranges::find(replay->arrays, name, &ArrayInfo::name) - replay->arrays.begin());
  }
  Playback after(size_t actions, float progress = 0) const {
    return {replay, actions == 0 ? 0 : replay->timeline.actionEnds.at(actions - 1), progress};
  }

  Content content;
  std::shared_ptr<const Replay> replay;
};

}  // namespace gridlens::render
