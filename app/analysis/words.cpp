#include "analysis/words.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace gridlens::analysis {
namespace {

int rankOf(Dim3 size) { return size.z != 1 ? 3 : (size.y != 1 ? 2 : 1); }

std::string joined(Dim3 numbers, int rank, std::string_view separator) {
  const std::array all{numbers.x, numbers.y, numbers.z};
  return fmt::format("{}", fmt::join(std::span(all).first(rank), separator));
}

std::string placeText(Dim3 place, Dim3 size) {
  const int rank = rankOf(size);
  return rank == 1 ? std::to_string(place.x) : "(" + joined(place, rank, ", ") + ")";
}

std::string rangeText(std::string_view noun, int64_t first, int64_t last) {
  return first == last ? fmt::format("{} {}", noun, first) : fmt::format("{}s {} to {}", noun, first, last);
}

// Empty unless the elements fill a rectangle of a matrix.
std::string rectangleText(const ArrayInfo& array, const ElementSet& elements) {
  const int64_t columns = array.shape.size.x;
  if (array.shape.rank != 2 || columns == 0 || elements.first() < 0) return {};
  const int64_t top = elements.first() / columns;
  const int64_t bottom = elements.last() / columns;
  const int64_t left = elements.first() % columns;
  const int64_t right = elements.last() % columns;
  if (right < left || std::cmp_not_equal((right - left + 1) * (bottom - top + 1), elements.size())) return {};
  if (right - left + 1 == columns) return fmt::format("{} of {}", rangeText("row", top, bottom), arrayName(array));

  int64_t rowStart = top * columns;
  bool inside = true;
  elements.forEach([&](int64_t element) {
    if (element - rowStart >= columns) rowStart += columns;
    inside = inside && element >= rowStart + left && element <= rowStart + right;
  });
  if (!inside) return {};
  return fmt::format("{} of {} of {}", rangeText("column", left, right), rangeText("row", top, bottom),
                     arrayName(array));
}

}  // namespace

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string listed(std::span<const std::string> items) {
  if (items.size() < 2) return items.empty() ? "" : items.front();
  return fmt::format("{} and {}", fmt::join(items.first(items.size() - 1), ", "), items.back());
}

std::string linesText(std::span<const int> lines) {
  std::vector<int> sorted(lines.begin(), lines.end());
  std::ranges::sort(sorted);
  std::vector<std::string> numbers(sorted.size());
  std::ranges::transform(sorted, numbers.begin(), [](int line) { return std::to_string(line); });
  return (numbers.size() == 1 ? "line " : "lines ") + listed(numbers);
}

std::string sizeText(Dim3 size) { return joined(size, rankOf(size), " × "); }

std::string launchText(const Launch& launch) {
  const auto dimension = [](Dim3 size) { return (rankOf(size) == 1 ? "" : "dim3") + placeText(size, size); };
  const std::string shared = launch.dynamicSharedBytes == 0 ? "" : fmt::format(", {}", launch.dynamicSharedBytes);
  return fmt::format("<<<{}, {}{}>>>", dimension(launch.grid), dimension(launch.block), shared);
}

std::string arrayName(const ArrayInfo& array) { return array.name.empty() ? "an unnamed array" : array.name; }

std::string declarationText(const ArrayInfo& array) {
  std::string text = array.type.name;
  for (int axis = array.shape.rank - 1; axis >= 0; --axis) text += fmt::format("[{}]", array.shape.size[axis]);
  return text;
}

std::string elementText(const ArrayInfo& array, int64_t element) {
  std::string indices;
  for (int axis = 0; axis + 1 < array.shape.rank; ++axis) {
    // The outermost index takes whatever lies outside. What lies just before the start reads best as [0][-1].
    const int64_t extent = std::max(array.shape.size[axis], 1U);
    indices.insert(0, fmt::format("[{}]", element % extent));
    element /= extent;
  }
  return fmt::format("{}[{}]{}", array.name.empty() ? "element" : array.name, element, indices);
}

std::string elementsText(const ArrayInfo& array, const ElementSet& elements) {
  constexpr size_t kNamed = 3;
  const uint64_t count = elements.size();
  if (count > kNamed) {
    if (std::string rectangle = rectangleText(array, elements); !rectangle.empty()) return rectangle;
    if (std::cmp_equal(elements.last() - elements.first() + 1, count))
      return elementText(array, elements.first()) + " to " + elementText(array, elements.last());
  }
  std::vector<std::string> names;
  for (const ElementSet::Chunk& chunk : elements.chunks())
    for (uint32_t bits = chunk.bits; bits != 0 && names.size() < kNamed; bits &= bits - 1)
      names.push_back(elementText(array, chunk.index * 32 + std::countr_zero(bits)));
  if (count > kNamed) names.push_back(fmt::format("{} more", count - kNamed));
  return listed(names);
}

std::string threadText(const Launch& launch, uint32_t thread) {
  const ThreadPlace place = placeOfThread(launch, thread);
  const std::string text = "thread " + placeText(place.thread, launch.block);
  return launch.grid.count() == 1 ? text : text + " of block " + placeText(place.block, launch.grid);
}

}  // namespace gridlens::analysis
