#include "render/view.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "base/error.hpp"

namespace gridlens::render {
namespace {

constexpr std::array<ColorModeInfo, 15> kModes{{
    {ColorMode::BlockAndThread, "block+thread", "Hue for the block that wrote it, shade for the thread"},
    {ColorMode::Block, "block", "The block that wrote it"},
    {ColorMode::Thread, "thread", "The writer's number in its block"},
    {ColorMode::Warp, "warp", "The writer's warp: 32 threads in a row"},
    {ColorMode::Lane, "lane", "The writer's place in its warp"},
    {ColorMode::BlockX, "blockIdx.x", "The writer's blockIdx.x"},
    {ColorMode::BlockY, "blockIdx.y", "The writer's blockIdx.y"},
    {ColorMode::BlockZ, "blockIdx.z", "The writer's blockIdx.z"},
    {ColorMode::ThreadX, "threadIdx.x", "The writer's threadIdx.x"},
    {ColorMode::ThreadY, "threadIdx.y", "The writer's threadIdx.y"},
    {ColorMode::ThreadZ, "threadIdx.z", "The writer's threadIdx.z"},
    {ColorMode::Value, "value", "The value after the launch"},
    {ColorMode::Reads, "reads", "How often it was read"},
    {ColorMode::Writes, "writes", "How often it was written"},
    {ColorMode::Sm, "sm", "The GPU's multiprocessor that ran the writer"},
}};

}  // namespace

std::span<const ColorModeInfo> colorModes() { return kModes; }

const ColorModeInfo& infoOf(ColorMode mode) { return kModes[static_cast<size_t>(mode)]; }

ColorMode colorModeNamed(std::string_view name) {
  const auto sameLetter = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  for (const ColorModeInfo& info : kModes)
    if (std::ranges::equal(name, std::string_view(info.name), sameLetter)) return info.mode;
  fail("there is no colour mode {:?}; choose from {}", name,
       fmt::join(kModes | std::views::transform(&ColorModeInfo::name), ", "));
}

}  // namespace gridlens::render
