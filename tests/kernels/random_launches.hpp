#pragma once

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "support/launches.hpp"

namespace gridlens::test {

// A lesson at a random size, with a block that meets its constraints and a grid that fits, falls short or overshoots.
struct RandomLaunch {
  std::string lesson;
  uint32_t width = 1;  // Of the buffer that the grid covers.
  uint32_t height = 1;
  uint32_t depth = 1;
  uint32_t k = 1;
  Dim3 block;
  Dim3 grid;
  source::Settings settings;

  std::string description() const {
    return fmt::format("{} {}x{}x{}, k {}, grid {},{},{}, block {},{},{}", lesson, depth, height, width, k, grid.x,
                       grid.y, grid.z, block.x, block.y, block.z);
  }
};

class RandomLaunches {
 public:
  explicit RandomLaunches(std::string lesson) : lesson_(std::move(lesson)) {}

  RandomLaunch next() {
    const bool isFill = lesson_ == "index-fill", isTiled = lesson_.ends_with("-tiled");
    RandomLaunch launch{lesson_, upTo(45), upTo(4) == 1 ? 1 : upTo(37), isFill && upTo(2) == 1 ? upTo(7) : 1, upTo(21)};
    launch.block = {upTo(33), upTo(3) == 1 ? 1 : upTo(7), isFill ? upTo(4) : 1};
    if (isTiled) launch.block.x = launch.block.y = std::array{1, 2, 3, 7, 8, 16, 32}[upTo(7) - 1];
    launch.settings.block = launch.block;

    const Dim3 size{launch.width, launch.height, launch.depth};
    const bool isFitted = upTo(3) == 1;
    for (int axis = 0; axis < (isFill ? 3 : 2); ++axis) {
      const uint32_t fitted = (size[axis] + launch.block[axis] - 1) / launch.block[axis];
      launch.grid[axis] = isFitted ? fitted : upTo(fitted + 2);
    }
    if (!isFitted) launch.settings.grid = launch.grid;

    const auto set = [&](const char* name, uint32_t value) { launch.settings.values[name] = std::to_string(value); };
    const bool isProduct = lesson_.starts_with("matmul");
    set(isProduct ? "n" : "width", launch.width);
    set(isProduct ? "m" : "height", launch.height);
    if (isProduct) set("k", launch.k);
    if (isFill) set("depth", launch.depth);
    if (lesson_ == "transpose-tiled") set("PAD", upTo(2) - 1);
    return launch;
  }

 private:
  uint32_t upTo(uint32_t most) { return 1 + random_() % most; }

  std::string lesson_;
  std::mt19937 random_{2024};
};

inline auto everyLesson() {
  return testing::Values<std::string>("index-fill", "matmul", "matmul-tiled", "transpose", "transpose-tiled");
}

}  // namespace gridlens::test
