#include "model/trace.hpp"

#include <algorithm>

namespace gridlens {
namespace {

Shape shapeOf(const ptx::Variable& variable, uint64_t elements) {
  const auto& extents = variable.extents;
  const size_t rank = extents.size();
  if (rank < 2 || std::ranges::count(extents.begin() + 1, extents.end(), 0U) != 0)
    return {{static_cast<uint32_t>(elements), 1, 1}, 1};
  const uint32_t columns = extents[rank - 1];
  if (rank == 2) return {{columns, static_cast<uint32_t>((elements + columns - 1) / columns), 1}, 2};
  const uint64_t slice = uint64_t{columns} * extents[rank - 2];
  return {{columns, extents[rank - 2], static_cast<uint32_t>((elements + slice - 1) / slice)}, 3};
}

}  // namespace

std::vector<ArrayInfo> arraysOf(const Launch& launch) {
  std::vector<ArrayInfo> arrays;
  arrays.reserve(launch.buffers.size() + launch.kernel->variables.size());
  for (const Buffer& buffer : launch.buffers)
    arrays.push_back({buffer.name, ptx::Space::Global, buffer.type, buffer.shape, buffer.bytes, buffer.address()});

  for (int index = 0; index < std::ssize(launch.kernel->variables); ++index) {
    const ptx::Variable& variable = launch.kernel->variables[index];
    const auto bound = std::ranges::find(launch.buffers, variable.symbol, &Buffer::symbol);
    if (bound != launch.buffers.end() && !variable.symbol.empty()) {
      ArrayInfo& array = arrays[bound - launch.buffers.begin()];
      array.space = variable.space;
      array.variable = index;
      continue;
    }
    ArrayInfo array{variable.name, variable.space, variable.type};
    array.bytes = variable.isDynamic ? launch.dynamicSharedBytes : variable.bytes;
    array.shape = shapeOf(variable, array.elements());
    array.address = windowAddress(kBufferWindows + index);
    array.variable = index;
    arrays.push_back(std::move(array));
  }
  return arrays;
}

std::optional<uint32_t> ArrayTrace::lowestWriter(uint64_t element) const {
  const uint32_t stored = lowest ? lowest->at<uint32_t>(element) : 0;
  return stored != 0 ? std::optional(~stored) : std::nullopt;
}

std::optional<uint32_t> ArrayTrace::highestWriter(uint64_t element) const {
  const auto first = lowestWriter(element);
  return first && highest ? highest->at<uint32_t>(element) : first;
}

}  // namespace gridlens
