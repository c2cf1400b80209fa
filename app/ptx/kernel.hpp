#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "ptx/instruction.hpp"

namespace gridlens::ptx {

// A variable in memory: __device__, __constant__, __shared__, a local array, a string literal or a parameter.
struct Variable {
  // The address of `variable`, plus `addend`, is part of the initial contents at `offset`.
  struct Pointer {
    uint32_t offset = 0;
    int32_t variable = 0;
    int64_t addend = 0;
  };

  std::string symbol;
  std::string name;  // The user's; empty for what the compiler made.
  Space space = Space::Global;
  uint64_t bytes = 0;
  uint32_t alignment = 1;
  bool isDynamic = false;          // extern __shared__: the launch gives its size.
  DataType type;                   // Of one element.
  std::vector<uint32_t> extents;   // Outermost first; empty if it is no array.
  std::vector<std::byte> initial;  // May be shorter than `bytes`; the rest is zero.
  std::vector<Pointer> pointers;
};

struct Parameter {
  std::string name;
  DataType type;
  uint32_t offset = 0;  // In Launch::arguments.
};

enum class SiteKind : uint8_t {
  Load,
  Store,
  Atomic,
  Barrier,
  WarpSync,
  Fence,
  Loop,
  Assertion,
  Trap,
  UnsetVariable,
  Print,
  TooDeep
};

// A place in the kernel where something worth recording happens. Each inlined call has sites of its own.
struct Site {
  SiteKind kind = SiteKind::Load;
  Location location;   // The innermost place in the user's own files.
  uint32_t bytes = 0;  // Accesses: how many at once. Loops: what one round costs of the budget.
  Type type = Type::None;
  // An access that is one part of a vector: the vector's size, to which it must be aligned, and the part's place in it.
  uint32_t wholeBytes = 0;
  uint32_t partOffset = 0;
  bool isVolatile = false;
  bool isAtomic = false;  // Also loads and stores of cuda::atomic.
  std::string name;       // UnsetVariable: the variable, where known. WarpSync, Atomic: the instruction.
};

// A scalar variable of the user's, for showing its value.
struct NamedValue {
  std::string name;
  Type type = Type::None;
  bool isPointer = false;
  int line = 0;  // Where it gets its first value. For a parameter, that is where its function begins.
};

// One kernel, ready for the engines: its calls are inlined, and every access names a site.
struct Kernel {
  std::string symbol;
  std::string name;
  Location location;
  std::vector<std::string> files;
  std::vector<Parameter> parameters;
  uint32_t argumentBytes = 0;
  uint32_t maxThreads = 0;  // From __launch_bounds__; 0 without.
  std::vector<Variable> variables;
  std::vector<Site> sites;
  std::vector<NamedValue> values;
  Code code;       // What the engines run.
  Code notedCode;  // The same with `note`s, for replays. Both use the same sites.

  uint64_t staticSharedBytes() const;
  bool reads(Special special) const;
  bool has(SiteKind kind) const;
};

struct Module;

// Throws Error, naming the line, for text that is not PTX.
std::shared_ptr<const Module> parseModule(std::string_view text);

struct KernelName {
  std::string symbol;
  std::string name;
};
std::vector<KernelName> kernelsOf(const Module& module);

// Throws Error, naming the instruction and the user's line, for what we cannot run.
// Locations in files below `libraryFolders`, or in the compiler's built-in header, give way to the calling line.
std::shared_ptr<const Kernel> loadKernel(const Module& module, std::string_view symbol,
                                         const std::vector<std::string>& libraryFolders = {});

}  // namespace gridlens::ptx
