#pragma once

#include <string>
#include <vector>

#include "ptx/debug_info.hpp"
#include "ptx/kernel.hpp"

namespace gridlens::ptx {

// A call has the callee (a function or a register), then the arguments, as its sources, and what it returns as its
// results; both are symbols. The parts of a {vector} are operands in a row.
struct Function {
  std::string symbol;
  bool isKernel = false;
  bool hasBody = false;
  bool addressTaken = false;
  uint32_t maxThreads = 0;
  std::vector<int32_t> parameters;  // Indices into Module::variables, as are `returns`.
  std::vector<int32_t> returns;
  Code code;
  std::vector<std::string> registerNames;
  std::vector<std::string> labelNames;
};

struct Module {
  std::vector<Variable> variables;  // Of every scope.
  std::vector<Function> functions;
  std::vector<std::string> files;
  DebugInfo debug;

  const DebugFunction* debugOf(const Function& function) const;
};

// What a pointer to a function holds. It lies in no address window.
constexpr int64_t functionAddress(int32_t function) { return 0x1000 + int64_t{function} * 16; }

}  // namespace gridlens::ptx
