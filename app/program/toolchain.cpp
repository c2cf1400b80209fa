#include "program/toolchain.hpp"

#include <cuda_runtime_api.h>
#include <unistd.h>

#include <cstdlib>

#include "base/error.hpp"
#include "base/installation.hpp"
#include "program/cache.hpp"
#include "program/process.hpp"
#include "source/text.hpp"

namespace gridlens::program {
namespace {

bool isProgram(const std::string& path) { return access(path.c_str(), X_OK) == 0; }

// The one that we were installed with, or built with, or else the one that the environment names.
std::string findNvcc() {
  std::vector<std::string> choices{installedFile("bin/nvcc"), GRIDLENS_NVCC};
  if (const char* root = std::getenv("CUDA_PATH")) choices.push_back(std::string(root) + "/bin/nvcc");
  if (const char* path = std::getenv("PATH"))
    for (const std::string_view folder : source::split(path, ":"))
      if (folder.starts_with('/')) choices.push_back(fmt::format("{}/nvcc", folder));
  choices.emplace_back("/usr/local/cuda/bin/nvcc");
  const auto found = std::ranges::find_if(choices, isProgram);
  if (found == choices.end())
    fail("whole programs need nvcc from CUDA {}, and there is none on PATH. It needs no GPU", CUDART_VERSION / 1000);
  return *found;
}

// The one that came with that nvcc.
std::string findHostCompiler(const std::string& nvcc) {
  const std::string choice = nvcc == installedFile("bin/nvcc") ? installedFile("bin/x86_64-conda-linux-gnu-g++")
                             : nvcc == GRIDLENS_NVCC           ? GRIDLENS_HOST_COMPILER
                                                               : "";
  return isProgram(choice) ? choice : "g++";
}

// Each line that starts with "#$ " sets a variable or is a command.
void readSteps(std::string_view listing, Toolchain& tools) {
  std::string variables = "export LC_ALL=C TMPDIR=. ";  // The first makes messages ones that we can read.
  for (std::string_view line : source::split(listing, "\n")) {
    if (!line.starts_with("#$ ")) continue;
    line.remove_prefix(3);
    const std::string_view name = line.substr(0, line.find('='));
    if (isOneOf(name, {"PATH", "LD_LIBRARY_PATH", "CICC_PATH", "NVVMIR_LIBRARY_DIR"}))
      variables += fmt::format("{}='{}' ", name, source::replaced(line.substr(name.size() + 1), "'", "'\\''"));
    if (name == "INCLUDES") tools.headers = source::between(line, "\"-I", "\"");
    const std::string command = fmt::format("{}; {}", variables, line);
    if (line.contains(" -E "))
      (line.contains("-D__CUDA_ARCH__") ? tools.preprocessDevice : tools.preprocessHost) = command;
    else if (line.starts_with("cudafe++ "))
      tools.translateHost = source::replaced(command, " --gen_module_id_file ", " ");
    else if (line.contains("cicc\" "))
      tools.compileDevice = source::replaced(command, " --gen_module_id_file ", " ");
    else if (line.starts_with("fatbinary "))
      tools.compileDevice += fmt::format(" && {}", line);
    else if (line.contains(" -c -x c++ "))
      tools.compileHost = command;
  }
}

Toolchain findToolchain() {
  Toolchain tools{.nvcc = findNvcc(), .addr2line = "addr2line"};
  tools.hostCompiler = findHostCompiler(tools.nvcc);
  if (const size_t dash = tools.hostCompiler.find_last_of("-/"); dash != std::string::npos)
    if (const std::string beside = tools.hostCompiler.substr(0, dash + 1) + "addr2line"; isProgram(beside))
      tools.addr2line = beside;

  const Workshop workshop;
  writeFile(workshop.folder() / "unit.cu", "");
  writeFile(workshop.folder() / "options", "");
  const Finished listing = runTool({tools.nvcc, "-ccbin", tools.hostCompiler, "-G", "-arch=compute_75", "--no-compress",
                                    "--brief-diagnostics=true", "--extended-lambda", "--expt-relaxed-constexpr",
                                    "-Xcompiler", "@options", "--keep", "--dryrun", "-c", "unit.cu"},
                                   workshop.folder(), {});
  const int major = CUDART_VERSION / 1000;
  if (!listing.succeeded || !listing.output.contains(fmt::format("-D__CUDACC_VER_MAJOR__={} ", major)))
    fail("whole programs need nvcc from CUDA {} and g++, and {} does not serve{}", major, tools.nvcc,
         listing.succeeded ? "" : ": " + std::string(source::split(source::trimmed(listing.output), "\n").back()));
  readSteps(listing.output, tools);
  for (const std::string& step :
       {tools.preprocessHost, tools.translateHost, tools.preprocessDevice, tools.compileDevice, tools.compileHost})
    if (step.empty()) fail("{} compiles in steps that gridlens does not know", tools.nvcc);
  tools.version =
      source::stampOf(tools.nvcc) + std::string(source::between(tools.translateHost, "cudafe++", "--orig_src"));
  return tools;
}

}  // namespace

const Toolchain& toolchain() {
  static const Toolchain tools = findToolchain();
  return tools;
}

std::string describeCompiler() {
  return fmt::format("nvcc at {}, with {}", toolchain().nvcc, toolchain().hostCompiler);
}

}  // namespace gridlens::program
