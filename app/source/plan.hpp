#pragma once

#include "source/inputs.hpp"
#include "source/kernels.hpp"
#include "source/signature.hpp"

namespace gridlens::source {

// A kernel with a header that says everything, and settings that have been checked against both.
struct Plan {
  KernelFilePtr file;
  ChosenKernel chosen;
  Signature signature;
  Header header;
  Settings settings;

  const ptx::Kernel& kernel() const { return *chosen.kernel; }
  const Input& inputOf(const std::string& buffer) const;
};

// Compiles the kernel and guesses what the header leaves out.
Plan planOf(const KernelFilePtr& file, const Settings& settings, Kernels& kernels);

// Throws Error for a setting that names nothing.
void checkSettings(const Plan& plan);

// A buffer takes its shape from its .npy file, and sizes that the user has not set follow it.
void followShapes(Plan& plan, Inputs& inputs);

}  // namespace gridlens::source
