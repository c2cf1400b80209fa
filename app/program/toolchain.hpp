#pragma once

#include <string>

namespace gridlens::program {

// The shell commands by which nvcc would turn unit.cu into unit.o in the current folder, with the options in the file
// `options`. We run them ourselves, because nvcc leaves a core idle and cannot skip a unit that it has built before.
struct Toolchain {
  std::string nvcc;
  std::string version;  // Changes whenever the tools do.
  std::string hostCompiler;
  std::string addr2line;
  std::string headers;  // The toolkit's.

  // The two sides do not depend on each other, given the file kModuleIdFile.
  std::string preprocessHost, translateHost;
  std::string preprocessDevice, compileDevice;
  std::string compileHost;  // Follows both.
};

constexpr const char* kModuleIdFile = "unit.module_id";
constexpr const char* kHostText = "unit.cpp4.ii";
constexpr const char* kDeviceText = "unit.cpp1.ii";

// Throws Error if there is no usable nvcc.
const Toolchain& toolchain();

}  // namespace gridlens::program
