// Runs every instruction form on the GPU. Prints the recording, and on stderr where the CPU engine differs.

#include <cuda.h>
#include <dlfcn.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "arithmetic/recorder/kernel_text.hpp"
#include "base/error.hpp"

namespace gridlens::test {
namespace {

template <class Function, class... Arguments>
void callDriver(const char* name, Arguments... arguments) {
  static void* const kDriver = dlopen("libcuda.so.1", RTLD_NOW);
  auto* const function = kDriver == nullptr ? nullptr : reinterpret_cast<Function*>(dlsym(kDriver, name));
  if (function == nullptr) fail("found no NVIDIA driver with {}", name);
  if (const CUresult status = function(arguments...)) fail("{} gave error {}", name, static_cast<int>(status));
}

// cuda.h renames most functions by macro, so the name is spelled out only after that.
#define SPELLED(function) #function
#define DRIVER(function, ...) callDriver<decltype(function)>(SPELLED(function), __VA_ARGS__)

class Gpu {
 public:
  Gpu() {
    CUcontext context = nullptr;
    DRIVER(cuInit, 0);
    DRIVER(cuDeviceGet, &device_, 0);
    DRIVER(cuDevicePrimaryCtxRetain, &context, device_);
    DRIVER(cuCtxSetCurrent, context);
    DRIVER(cuMemAlloc, &inputs_, kBytes);
    DRIVER(cuMemAlloc, &results_, kBytes);
  }

  std::string description() const {
    std::array<char, 128> name{};
    int version = 0;
    DRIVER(cuDeviceGetName, name.data(), name.size(), device_);
    DRIVER(cuDriverGetVersion, &version);
    return fmt::format("{}, with a driver for CUDA {}.{}", name.data(), version / 1000, version % 1000 / 10);
  }

  Column compute(const Form& form, const std::vector<Column>& inputs) {
    const size_t rows = inputs[0].size();
    for (size_t i = 0; i < inputs.size(); ++i) DRIVER(cuMemcpyHtoD, inputs_ + i * rows * 8, inputs[i].data(), rows * 8);
    CUmodule module = nullptr;
    CUfunction kernel = nullptr;
    DRIVER(cuModuleLoadData, &module, kernelText(form).c_str());
    DRIVER(cuModuleGetFunction, &kernel, module, "record");
    std::array<void*, 2> arguments{&inputs_, &results_};
    DRIVER(cuLaunchKernel, kernel, rows, 1, 1, 1, 1, 1, 0, nullptr, arguments.data(), nullptr);
    Column results(form.opcode.usesCarry() ? 2 * rows : rows);
    DRIVER(cuMemcpyDtoH, results.data(), results_, results.size() * 8);
    DRIVER(cuModuleUnload, module);
    return results;
  }

 private:
  static constexpr size_t kBytes = 16 << 20;
  CUdevice device_ = 0;
  CUdeviceptr inputs_ = 0;
  CUdeviceptr results_ = 0;
};

void showFirstDifference(const Form& form, const std::vector<Column>& inputs, const Column& onGpu) {
  const Column onCpu = computeOnCpu(form, inputs);
  const size_t at = std::ranges::mismatch(onCpu, onGpu).in1 - onCpu.begin();
  if (at == onCpu.size()) return;
  fmt::print(stderr, "{}", form.opcode.text());
  for (const Column& column : inputs) fmt::print(stderr, " {:x}", column[at % column.size()]);
  fmt::print(stderr, ": GPU {:x}, CPU {:x}\n", onGpu[at], onCpu[at]);
}

void record() {
  Gpu gpu;
  fmt::print("# Written by arithmetic_recorder on an {}.\n", gpu.description());
  for (const Form& form : allForms()) {
    const std::vector<Column> inputs = inputsOf(form);
    const Column results = gpu.compute(form, inputs);
    fmt::print("{} {:x}\n", form.opcode.text(), fmt::join(summaryOf(form, results), " "));
    if (!form.isApproximate()) showFirstDifference(form, inputs, results);
  }
}

}  // namespace
}  // namespace gridlens::test

int main() try {
  gridlens::test::record();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
