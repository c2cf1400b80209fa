#include "analysis/layout.hpp"

#include <algorithm>
#include <utility>

namespace gridlens::analysis {
namespace {

struct Sample {
  int64_t element = 0;
  uint32_t thread = 0;
};
using Samples = std::vector<Sample>;

// Single reads, so that a plane on a GPU is not copied. The early elements matter where few are written.
Samples sampleWriters(const ArrayTrace& array) {
  constexpr uint64_t kScattered = 24;
  constexpr uint64_t kLargePrime = 2654435761;
  const uint64_t row = array.shape.size.x;
  std::vector<uint64_t> elements{0, 1, 2, row, row + 1, row * array.shape.size.y, array.elements() - 1};
  for (uint64_t step = 3; step < array.elements(); step += step / 2 + 1) elements.push_back(step);
  for (uint64_t index = 1; index <= kScattered; ++index) elements.push_back(index * kLargePrime % array.elements());
  std::ranges::sort(elements);
  elements.erase(std::ranges::unique(elements).begin(), elements.end());

  Samples samples;
  for (const uint64_t element : elements) {
    const auto lowest = element < array.elements() ? array.lowestWriter(element) : std::nullopt;
    if (!lowest) continue;
    samples.push_back({static_cast<int64_t>(element), *lowest});
    if (const uint32_t highest = *array.highestWriter(element); highest != *lowest)
      samples.push_back({static_cast<int64_t>(element), highest});
  }
  return samples;
}

Dim3 turned(Dim3 place, bool swapped) { return swapped ? Dim3{place.y, place.x, place.z} : place; }

bool readsAxisY(const ptx::Kernel& kernel) {
  return kernel.reads(ptx::Special::TidY) || kernel.reads(ptx::Special::CtaidY);
}

// The shape that the buffer is declared with, but one long row where the kernel numbers elements by x alone.
Layout declaredLayout(const Launch& launch, const ArrayTrace& array, bool swapped) {
  const Shape& shape = array.shape;
  if (shape.rank > 1 && readsAxisY(*launch.kernel))
    return {{shape.size.x - shape.padding, shape.size.y, shape.size.z}, swapped, shape.size.x, shape.size.x};
  const auto elements = static_cast<uint32_t>(array.elements());
  return {{elements, 1, 1}, swapped, elements, elements};
}

// A buffer without rows has those that the kernel gives it, unless the threads that wrote fit it exactly.
void inferRows(const Launch& launch, const ArrayTrace& array, Layout& layout) {
  const Dim3 reach = turned(reachOf(launch), layout.swapped);
  const bool exact = uint64_t{reach.x} * reach.y == array.elements();
  layout.rightStride = exact ? reach.x : layout.rowStride;
  layout.shape = {layout.rightStride, static_cast<uint32_t>((array.elements() - 1) / layout.rightStride + 1), 1};
}

std::optional<Layout> byThreads(const Launch& launch, const ArrayTrace& array, const Samples& samples, bool swapped) {
  Layout layout = declaredLayout(launch, array, swapped);
  const auto placeOf = [&](const Sample& sample) { return turned(globalPlace(launch, sample.thread), swapped); };
  const auto inLaterRow = std::ranges::find_if(
      samples, [&](const Sample& sample) { return placeOf(sample).y > 0 && placeOf(sample).z == 0; });
  if (inLaterRow != samples.end()) {
    const int64_t stride = (inLaterRow->element - placeOf(*inLaterRow).x) / placeOf(*inLaterRow).y;
    if (stride < 2) return std::nullopt;
    layout.rowStride = static_cast<uint32_t>(stride);
    if (array.shape.rank == 1) inferRows(launch, array, layout);
  }
  const bool fits = std::ranges::all_of(samples, [&](const Sample& sample) {
    return std::cmp_equal(Dim3{layout.rowStride, layout.shape.y, 1}.numberOf(placeOf(sample)), sample.element);
  });
  return fits ? std::optional(layout) : std::nullopt;
}

// Each block writes its own tile, in whatever order.
std::optional<Layout> byBlocks(const Launch& launch, const ArrayTrace& array, const Samples& samples, bool swapped) {
  const Layout layout = declaredLayout(launch, array, swapped);
  const bool fits = array.multipleWriters == 0 && std::ranges::all_of(samples, [&](const Sample& sample) {
                      const Dim3 place = turned(
                          Dim3{layout.rightStride, layout.shape.y, layout.shape.z}.placeOf(sample.element), swapped);
                      const Dim3 block{place.x / launch.block.x, place.y / launch.block.y, place.z / launch.block.z};
                      return block == placeOfThread(launch, sample.thread).block;
                    });
  return fits && layout.shape.y > 1 ? std::optional(layout) : std::nullopt;
}

std::optional<Layout> byGridDim(const Launch& launch, const ArrayTrace& array, const Samples& samples) {
  Layout layout = declaredLayout(launch, array, false);
  layout.gridDimForBlockDim =
      launch.kernel->reads(ptx::Special::NctaidX) && std::ranges::all_of(samples, [&](const Sample& sample) {
        const ThreadPlace place = placeOfThread(launch, sample.thread);
        return int64_t{place.block.x} * launch.grid.x + place.thread.x == sample.element;
      });
  return layout.gridDimForBlockDim ? std::optional(layout) : std::nullopt;
}

}  // namespace

std::optional<Layout> inferLayout(const Launch& launch, const ArrayTrace& array) {
  if (array.written < 2) return std::nullopt;
  const Samples samples = sampleWriters(array);
  if (samples.size() < 2) return std::nullopt;
  for (const auto rule : {byThreads, byBlocks})
    for (const bool swapped : {false, true})
      if (const auto layout = rule(launch, array, samples, swapped)) return layout;
  return byGridDim(launch, array, samples);
}

Dim3 globalPlace(const Launch& launch, uint32_t thread) {
  const ThreadPlace place = placeOfThread(launch, thread);
  Dim3 global;
  for (int axis = 0; axis < 3; ++axis) global[axis] = place.block[axis] * launch.block[axis] + place.thread[axis];
  return global;
}

Dim3 reachOf(const Launch& launch) {
  return {launch.grid.x * launch.block.x, launch.grid.y * launch.block.y, launch.grid.z * launch.block.z};
}

bool liesWithin(Dim3 place, Dim3 size) { return place.x < size.x && place.y < size.y && place.z < size.z; }

Dim3 gridCovering(Dim3 threads, Dim3 block) {
  Dim3 grid;
  for (int axis = 0; axis < 3; ++axis) grid[axis] = (std::max(threads[axis], 1U) - 1) / block[axis] + 1;
  return grid;
}

std::vector<int64_t> spreadOver(const ElementSet& elements, uint32_t count) {
  const uint64_t total = elements.size();
  const uint64_t wanted = std::min<uint64_t>(count, total);
  std::vector<int64_t> picked;
  const auto nextRank = [&] { return picked.size() * (total - 1) / std::max<uint64_t>(wanted - 1, 1); };
  uint64_t before = 0;
  for (const ElementSet::Chunk& chunk : elements.chunks()) {
    const uint64_t after = before + std::popcount(chunk.bits);
    while (picked.size() < wanted && nextRank() < after) {
      uint32_t bits = chunk.bits;
      for (uint64_t rank = before; rank < nextRank(); ++rank) bits &= bits - 1;
      picked.push_back(chunk.index * 32 + std::countr_zero(bits));
    }
    before = after;
  }
  return picked;
}

}  // namespace gridlens::analysis
