#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ptx/type.hpp"

namespace gridlens::ptx {

// From `label` on, or wherever it is set when there is no label, this register holds the variable.
struct RegisterHome {
  std::string label;  // "$L__tmp12"
  std::string reg;    // "%r27"
};

struct DebugVariable {
  std::string name;
  DataType type;                  // For an array, the type of one element.
  std::vector<uint32_t> extents;  // Outermost first; empty if it is no array; 0 for `[]`.
  int line = 0;
  bool isParameter = false;
  // It lives in registers, or `offset` bytes into a PTX symbol: a variable, a parameter or a "__local_depot".
  std::vector<RegisterHome> registers;
  std::string symbol;
  uint32_t offset = 0;
};

struct DebugFunction {
  std::string symbol;                    // As the PTX names it.
  std::string name;                      // As the user does: "scale<float>".
  std::vector<DebugVariable> variables;  // Parameters first, in order; then those of all inner scopes.
};

struct DebugInfo {
  std::vector<DebugFunction> functions;
  std::vector<DebugVariable> globals;
};

// Reads the DWARF sections of PTX built with -G; empty without them. Throws Error where they are damaged.
DebugInfo readDebugInfo(std::string_view ptx);

}  // namespace gridlens::ptx
