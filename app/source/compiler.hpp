#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "source/diagnostic.hpp"

namespace gridlens::source {

// CUDA C++ to PTX with debug info, for compute_75. `options` are NVRTC's, such as "-DTILE=16". Throws CompileError.
std::string compile(std::string_view text, const std::string& name, const std::vector<std::string>& options = {});

// "NVRTC 13.0"
std::string describeCompiler();

}  // namespace gridlens::source
