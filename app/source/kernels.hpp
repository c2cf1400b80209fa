#pragma once

#include <map>

#include "ptx/kernel.hpp"
#include "source/compiler.hpp"
#include "source/kernel_file.hpp"
#include "source/outline.hpp"
#include "source/recent.hpp"

namespace gridlens::source {

// One compilation, and the kernels that have been loaded from it.
struct Unit {
  CompileRequest request;
  Compiled compiled;
  std::shared_ptr<const ptx::Module> module;
  std::vector<ptx::KernelName> names;
  std::string includeStamps;
  std::map<std::string, std::shared_ptr<const ptx::Kernel>> kernels;
  std::map<std::string, uint32_t> registers;

  std::shared_ptr<const ptx::Kernel> kernel(const std::string& symbol);
  uint32_t registersOf(const std::string& symbol);
};

struct ChosenKernel {
  std::shared_ptr<Unit> unit;
  std::shared_ptr<const ptx::Kernel> kernel;
  std::vector<std::string> choices;
};

// Compiles files, and keeps the latest compilations.
class Kernels {
 public:
  std::shared_ptr<Unit> unit(const CompileRequest& request);

  // The kernel that the settings or the header name, or else the file's first. A template that is named without its
  // arguments gets float for each type, and a parameter in `header` for each number.
  ChosenKernel choose(const KernelFile& file, const Outline& outline, Header& header, const Settings& settings);

 private:
  Recent<CompileRequest, std::shared_ptr<Unit>> units_;
};

}  // namespace gridlens::source
