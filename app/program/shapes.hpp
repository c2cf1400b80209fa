#pragma once

// A program's allocations are only bytes. Their rows and columns are read off the kernel and its arguments.

#include <map>

#include "model/trace.hpp"
#include "source/kernel_file.hpp"
#include "source/signature.hpp"

namespace gridlens::program {

// What a kernel's text says, whatever it is launched with.
struct ShapeHints {
  ShapeHints(const ptx::Kernel& kernel, const source::KernelFile& file, const source::Settings& settings);

  source::Signature signature;
  std::map<std::string, uint64_t> constants;
  // For each array, the sizes that its subscripts name, outermost first. Any may be empty.
  std::map<std::string, std::vector<std::string>> extents;
};

// The launch's positive whole-number arguments, in order.
std::vector<std::pair<std::string, uint64_t>> sizesOf(const Launch& launch, const ShapeHints& hints);

// Rows of `columns` in slices of `rows`, as many as it takes; 0 rows for no slices.
Shape shapeOf(uint64_t elements, uint64_t columns, uint64_t rows = 0);

// Shapes the buffers that have one row so far, in the launch and in its Trace.
void inferShapes(Launch& launch, Trace& trace, const ShapeHints& hints);

// Gives buffers the shapes that the user has set, where they fit. Returns a sentence for each that does not.
std::vector<std::string> imposeShapes(Launch& launch, const std::map<std::string, Shape>& shapes);

}  // namespace gridlens::program
