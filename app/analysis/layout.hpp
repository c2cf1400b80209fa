#pragma once

#include <optional>

#include "model/trace.hpp"

namespace gridlens::analysis {

// The rule by which threads find their element of an output, as read off the owners of a sample of its elements.
// With g = blockIdx * blockDim + threadIdx, a thread writes column g.x of row g.y, or of `swapped`, the reverse.
struct Layout {
  Dim3 shape;                       // Columns, rows and slices. One long row if the kernel treats it so.
  bool swapped = false;             // x picks the row, and y the column.
  uint32_t rowStride = 0;           // What the kernel multiplies the row by,
  uint32_t rightStride = 0;         // and what it should.
  bool gridDimForBlockDim = false;  // The element is blockIdx.x * gridDim.x + threadIdx.x instead.

  bool sound() const { return rowStride == rightStride && !gridDimForBlockDim; }
  // How many threads along x, y and z have an element.
  Dim3 needed() const { return swapped ? Dim3{shape.y, shape.x, shape.z} : shape; }
};

std::optional<Layout> inferLayout(const Launch& launch, const ArrayTrace& array);

// blockIdx * blockDim + threadIdx, and how far that reaches.
Dim3 globalPlace(const Launch& launch, uint32_t thread);
Dim3 reachOf(const Launch& launch);

bool liesWithin(Dim3 place, Dim3 size);
Dim3 gridCovering(Dim3 threads, Dim3 block);

// At most `count` of the elements, evenly spread, the first and the last among them.
std::vector<int64_t> spreadOver(const ElementSet& elements, uint32_t count);

}  // namespace gridlens::analysis
