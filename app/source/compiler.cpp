#include "source/compiler.hpp"

#include <nvrtc.h>

namespace gridlens::source {

std::string compile(std::string_view text, const std::string& name, const std::vector<std::string>& options) {
  nvrtcProgram program = nullptr;
  nvrtcCreateProgram(&program, std::string(text).c_str(), name.c_str(), 0, nullptr, nullptr);
  std::vector<const char*> arguments{"-G", "-arch=compute_75", "-std=c++20", "-Xcudafe=--debug_mode"};
  for (const std::string& option : options) arguments.push_back(option.c_str());
  const bool compiled =
      nvrtcCompileProgram(program, static_cast<int>(arguments.size()), arguments.data()) == NVRTC_SUCCESS;
  size_t size = 0;
  (compiled ? nvrtcGetPTXSize : nvrtcGetProgramLogSize)(program, &size);
  std::string result(size - 1, '\0');
  (compiled ? nvrtcGetPTX : nvrtcGetProgramLog)(program, result.data());
  nvrtcDestroyProgram(&program);
  if (!compiled) throw CompileError(name, 0, result);
  return result;
}

std::string describeCompiler() {
  int major = 0, minor = 0;
  nvrtcVersion(&major, &minor);
  return fmt::format("NVRTC {}.{}", major, minor);
}

}  // namespace gridlens::source
