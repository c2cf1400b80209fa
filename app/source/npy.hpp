#pragma once

#include <span>
#include <string>

#include "model/launch.hpp"

namespace gridlens::source {

struct NpyData {
  Shape shape;
  Bytes bytes;
};

// The file's numbers as elements of `type`. An element with several numbers takes the last axis, or a structured dtype.
// Throws Error for a damaged file, and for a number that `type` cannot hold.
NpyData readNpy(const std::string& path, const ptx::DataType& type);

// Writes what readNpy reads. Data that does not fill `shape` is written flat. Throws Error.
void writeNpy(const std::string& path, const ptx::DataType& type, const Shape& shape, std::span<const std::byte> bytes);

}  // namespace gridlens::source
