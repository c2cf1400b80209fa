#pragma once

#include <string>
#include <vector>

#include "ptx/kernel.hpp"
#include "source/numbers.hpp"

namespace gridlens::source {

// What a kernel must be given. It points into the kernel.
struct Signature {
  struct Scalar {
    std::string name;  // "n", "A.width"
    ptx::Type type = ptx::Type::None;
    uint32_t offset = 0;  // In Launch::arguments.
    bool isBool = false;

    bool holds(Number number) const { return fits(number, type) && (!isBool || number <= 1); }
    std::string typeName() const { return isBool ? "bool" : scalarType(type).name; }
  };
  // A pointer among the arguments, or a __device__ or __constant__ variable.
  struct Array {
    std::string name;
    ptx::DataType element;
    std::vector<uint32_t> extents;  // Those that its type fixes, outermost first. A pointer's lack the outermost.
    uint32_t offset = 0;
    bool isConst = false;
    const ptx::Variable* variable = nullptr;
  };

  std::vector<Scalar> scalars;
  std::vector<Array> arrays;
};

Signature signatureOf(const ptx::Kernel& kernel);

}  // namespace gridlens::source
