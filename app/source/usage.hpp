#pragma once

#include <functional>
#include <string>
#include <vector>

#include "source/tokens.hpp"

namespace gridlens::source {

// How a kernel's text uses one array. It serves only for first guesses, so it may be wrong.
struct Usage {
  bool isStored = false;   // a[i] = …
  bool isUpdated = false;  // a[i] += …
  bool isAtomic = false;
  bool isRead = false;
  bool escapes = false;  // Its address goes somewhere else.
  std::vector<Tokens> indices;

  bool isWritten() const { return isStored || isUpdated || isAtomic; }
};

Usage usageOf(Tokens body, std::string_view name);

// Stands for the number of rows where each block takes one.
constexpr std::string_view kEachBlock = "blockIdx.x";

using IsSize = std::function<bool(std::string_view)>;

// The extents that an index such as `row * n + col` suggests, outermost first, going by guards such as `row < m`.
// Each is a product of sizes and numbers, or kEachBlock, or empty where the text does not say.
std::vector<std::string> extentsSuggestedBy(Tokens body, Tokens index, const IsSize& isSize);

// The size that guards the first variable computed from that axis of blockIdx; empty if there is none.
std::string sizeGuardedAlong(Tokens body, int axis, const IsSize& isSize);

}  // namespace gridlens::source
