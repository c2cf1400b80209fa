#include "render/coloring.hpp"

#include <fmt/format.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <cmath>
#include <set>

#include "render/numbers.hpp"

namespace gridlens::render {
namespace {

using glm::clamp, glm::mix, glm::vec3, std::isnan;

#define RULE inline
#include "shaders/colors.glsl"
#undef RULE

constexpr uint kIgnoredAxis = 31;  // As a shift.

Color packed(vec3 color) {
  const glm::uvec3 bytes(color * 255.0F + 0.5F);
  return 0xff000000 | bytes.z << 16 | bytes.y << 8 | bytes.x;
}

using BlockPairs = std::set<std::pair<uint, uint>>;

// The first rows show how a kernel lays its blocks out.
void addNeighbours(BlockPairs& pairs, const Plane& lowest, const Sheet& sheet, uint perBlock) {
  const auto run = [&](uint64_t first) {
    std::vector<uint32_t> writers(first < sheet.count ? std::min<uint64_t>(2048, sheet.count - first) : 0);
    if (!writers.empty()) lowest.read(first * 4, std::as_writable_bytes(std::span(writers)));
    return writers;
  };
  const std::vector<uint32_t> start = run(0);
  for (const uint64_t step : {uint64_t{1}, uint64_t{sheet.columns}, uint64_t{sheet.columns} * sheet.rows}) {
    const std::vector<uint32_t> next = run(step);
    for (size_t i = 0; i < next.size(); ++i) {
      const bool endsRow = step == 1 && (i + 1) % sheet.columns == 0 && sheet.columns > 1;
      if (!endsRow && start[i] != 0 && next[i] != 0 && ~start[i] / perBlock != ~next[i] / perBlock)
        pairs.emplace(~start[i] / perBlock, ~next[i] / perBlock);
    }
  }
}

// Blocks of a few pixels would flicker and hide the marks, so they are joined into patches well above that.
uint shiftFor(double pixels, bool joined) {
  constexpr double kLeastPatch = 20;
  return joined ? static_cast<uint>(std::clamp(std::ceil(std::log2(kLeastPatch / pixels)), 0.0, 30.0)) : 0;
}

// The size of a block in a panel, in cells: along blockIdx.x, and along blockIdx.y.
std::pair<double, double> footprintOf(const Launch& launch, const Panel& panel) {
  const bool isGrid = panel.kind == Panel::Kind::Grid;
  const bool isLine = launch.grid.y == 1 && (isGrid ? panel.wrapped : launch.block.y == 1);
  // In a line of blocks, patches are bands of whole rows.
  if (isLine) return {(isGrid ? 1.0 : launch.block.x) / panel.sheet.columns, HUGE_VAL};
  return isGrid ? std::pair(1.0, 1.0) : std::pair<double, double>(launch.block.x, launch.block.y);
}

// In how many cells the colours inside a block repeat.
double periodOf(const Coloring& coloring, Dim3 block) {
  const bool byLane = coloring.divisor == 1 && coloring.modulus == 32;
  if (coloring.rule != kByKeyHue && !byLane) return block.y == 1 ? block.x : std::min(block.x, block.y);
  if (block.y == 1 || (byLane && block.x % 32 == 0)) return std::min(block.x, 32U);
  return std::min<double>({std::max(64.0 / block.x, 2.0), 1.0 * block.x, 1.0 * block.y});
}

}  // namespace

Color colorOf(const Coloring& coloring, uint thread, float number, uint marks) {
  return packed(cellColor(coloring, thread, number, marks));
}

Color colorOfHue(uint hue, float shade) { return packed(shaded(hueColor(hue), shade)); }

Color colorOfRamp(float share) { return packed(rampColor(share)); }

Color mixed(Color from, Color to, float share) { return packed(mix(unpackColor(from), unpackColor(to), share)); }

Color inkOn(Color background) {
  const vec3 color = unpackColor(background);
  return glm::dot(color * color, vec3(0.2126F, 0.7152F, 0.0722F)) > 0.25F ? rgb(0x101218) : rgb(0xf6f7fa);
}

Coloring blockColoring(const Content& content, const std::vector<Panel>& panels) {
  const Launch& launch = *content.launch;
  const auto perBlock = static_cast<uint>(std::clamp<uint64_t>(launch.block.count(), 1, 1024));
  Coloring coloring{.rule = kByBlock, .perBlock = perBlock, .divisor = 1, .modulus = 1, .contrast = 1};
  coloring.gridX = std::max(launch.grid.x, 1U);
  coloring.gridY = std::max(launch.grid.y, 1U);
  BlockPairs pairs;
  for (const Panel& panel : panels) {
    if (panel.kind == Panel::Kind::Grid && panel.sheet.rows > 1) pairs.emplace(0, panel.sheet.columns);
    if (panel.isBuffer() && content.trace->arrays[panel.array].lowest)
      addNeighbours(pairs, *content.trace->arrays[panel.array].lowest, panel.sheet, perBlock);
  }

  // Each keeps a block apart from its neighbours in the grid. A kernel's own layout may rule some out.
  constexpr std::array<std::array<uint, 3>, 6> kSchemes{
      {{7, 3, 2}, {8, 3, 2}, {6, 2, 3}, {5, 2, 3}, {7, 2, 4}, {8, 5, 3}}};
  const auto withScheme = [&](const std::array<uint, 3>& scheme) {
    std::tie(coloring.hues, coloring.stepY, coloring.stepZ) = std::tuple_cat(scheme);
    return coloring;
  };
  const auto clashes = [&](const std::array<uint, 3>& scheme) {
    const Coloring trial = withScheme(scheme);
    return std::ranges::count_if(
        pairs, [&](const auto& pair) { return hueOfBlock(trial, pair.first) == hueOfBlock(trial, pair.second); });
  };
  return withScheme(*std::ranges::min_element(kSchemes, {}, clashes));
}

Coloring withMode(Coloring coloring, ColorMode mode, Dim3 block) {
  const auto byKey = [&](uint rule, uint divisor, uint modulus) {
    coloring.rule = rule;
    coloring.divisor = std::max(divisor, 1U);
    coloring.modulus = std::max(modulus, 1U);
  };
  const auto byAxis = [&](int axis) {
    coloring.shiftX = axis == 0 ? 0 : kIgnoredAxis;
    coloring.shiftY = axis == 1 ? 0 : kIgnoredAxis;
    coloring.shiftZ = axis == 2 ? 0 : kIgnoredAxis;
    coloring.stepY = coloring.stepZ = 1;
  };
  switch (mode) {
    case ColorMode::BlockAndThread: byKey(kByBlock, 1, coloring.perBlock); break;
    case ColorMode::Block: break;
    case ColorMode::Thread: byKey(kByKeyRamp, 1, coloring.perBlock); break;
    case ColorMode::Warp: byKey(kByKeyHue, 32, (coloring.perBlock + 31) / 32); break;
    case ColorMode::Lane: byKey(kByKeyRamp, 1, 32); break;
    case ColorMode::BlockX: byAxis(0); break;
    case ColorMode::BlockY: byAxis(1); break;
    case ColorMode::BlockZ: byAxis(2); break;
    case ColorMode::ThreadX: byKey(kByKeyRamp, 1, block.x); break;
    case ColorMode::ThreadY: byKey(kByKeyRamp, block.x, block.y); break;
    case ColorMode::ThreadZ: byKey(kByKeyRamp, block.x * block.y, block.z); break;
    case ColorMode::Value: coloring.rule = kByValue; break;
    case ColorMode::Reads:
    case ColorMode::Writes: coloring.rule = kByCount; break;
    case ColorMode::Sm: coloring.rule = kBySm; break;
  }
  return coloring;
}

Coloring withDetail(Coloring coloring, const Launch& launch, const Panel& panel, double cellPixels) {
  constexpr double kClearCell = 3;
  if (cellPixels >= kClearCell) return coloring;
  const auto [alongX, alongY] = footprintOf(launch, panel);
  const double thinnest = std::min(std::ldexp(alongX, static_cast<int>(coloring.shiftX)),
                                   std::ldexp(alongY, static_cast<int>(coloring.shiftY))) *
                          cellPixels;
  const bool joined = coloring.rule == kByBlock && thinnest < (panel.isBuffer() ? 7 : kClearCell);
  coloring.shiftX = std::max(coloring.shiftX, shiftFor(alongX * cellPixels, joined));
  coloring.shiftY = std::max(coloring.shiftY, shiftFor(alongY * cellPixels, joined));
  const double period = coloring.rule == kQuiet ? 1.5 : periodOf(coloring, launch.block);
  // In steps, so that most frames of a zoom reuse the gathered cells.
  coloring.contrast = static_cast<float>(std::clamp(std::floor(period * cellPixels - 2) / 2, 0.0, 1.0));
  if (joined) coloring.contrast = 0;
  return coloring;
}

std::string patchText(const Coloring& coloring, Dim3 grid) {
  const auto blocks = [](uint shift, uint32_t size) { return shift == kIgnoredAxis ? 1 : std::min(1U << shift, size); };
  const uint64_t across = blocks(coloring.shiftX, grid.x), down = blocks(coloring.shiftY, grid.y);
  if (coloring.rule != kByBlock || across * down == 1) return "";
  return across > 1 && down > 1 ? fmt::format("{}×{} blocks", across, down) : countText(across * down) + " blocks";
}

}  // namespace gridlens::render
