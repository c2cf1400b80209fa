#include "made_trace.hpp"

#include <algorithm>

namespace gridlens::render {
namespace {

ArrayTrace arrayOf(const std::string& name, Dim3 size) {
  ArrayTrace array;
  array.name = name;
  array.type = ptx::scalarType(ptx::Type::S32);
  array.shape = {size, size.z > 1 ? 3 : (size.y > 1 ? 2 : 1)};
  array.bytes = size.count() * 4;
  return array;
}

}  // namespace

Indexing unguarded(Dim3 size) {
  return [size](int64_t x, int64_t y, int64_t z) { return (z * size.y + y) * size.x + x; };
}

Indexing guarded(Dim3 size) {
  return [size](int64_t x, int64_t y, int64_t z) {
    return x < size.x && y < size.y && z < size.z ? std::optional((z * size.y + y) * size.x + x) : std::nullopt;
  };
}

Content madeContent(Dim3 size, Dim3 grid, Dim3 block, const Indexing& indexing) {
  auto launch = std::make_shared<Launch>(Launch{.grid = grid, .block = block});
  ArrayTrace array = arrayOf("out", size);
  std::vector<uint32_t> values(size.count()), lowest(size.count()), highest(size.count()), writes(size.count());
  std::vector<uint8_t> threads(grid.count() * block.count());
  std::vector<ElementSet::Chunk> outside;
  for (uint32_t thread = 0; thread < threads.size(); ++thread) {
    const ThreadPlace place = placeOfThread(*launch, thread);
    const auto along = [&](int axis) { return int64_t{place.block[axis]} * block[axis] + place.thread[axis]; };
    const auto element = indexing(along(0), along(1), along(2));
    if (!element) continue;
    const bool inside = static_cast<uint64_t>(*element) < values.size();
    threads[thread] = inside ? kThreadWrote : kThreadWroteOutside;
    if (!inside) {
      outside.push_back({*element >> 5, 1U << (*element & 31)});
      continue;
    }
    values[*element] = static_cast<uint32_t>(*element);
    lowest[*element] = std::max(lowest[*element], ~thread);
    highest[*element] = thread;
    array.written += ++writes[*element] == 1 ? 1 : 0;
    array.multipleWriters += writes[*element] == 2 ? 1 : 0;
  }
  array.mayBeWritten = true;
  array.writtenOutside = ElementSet(std::move(outside));
  array.values = planeOf(std::move(values));
  array.lowest = planeOf(std::move(lowest));
  if (array.multipleWriters != 0) {
    array.highest = planeOf(std::move(highest));
    array.writes = planeOf(std::move(writes));
  }
  return {launch, std::make_shared<Trace>(Trace{.arrays = {array}, .threads = planeOf(std::move(threads))})};
}

Content fitted(Dim3 size, Dim3 block) {
  Dim3 grid;
  for (int axis = 0; axis < 3; ++axis) grid[axis] = (size[axis] + block[axis] - 1) / block[axis];
  return madeContent(size, grid, block, guarded(size));
}

Content withTrace(Content content, const std::function<void(Trace&)>& change) {
  auto trace = std::make_shared<Trace>(*content.trace);
  change(*trace);
  content.trace = trace;
  return content;
}

Content withInput(Content content, const std::string& name, Dim3 size) {
  std::vector<int32_t> values(size.count());
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<int32_t>(i * 7 % 9 + 1);
  ArrayTrace array = arrayOf(name, size);
  array.values = planeOf(std::move(values));
  array.read = true;
  return withTrace(std::move(content), [&](Trace& trace) { trace.arrays.push_back(array); });
}

}  // namespace gridlens::render
