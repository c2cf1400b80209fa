#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/dim3.hpp"
#include "model/engine.hpp"

namespace gridlens::gpu {

class Module {
 public:
  virtual ~Module() = default;
  virtual void setConstant(const char* symbol, std::span<const std::byte> bytes) = 0;
  // `parameters` point to the values of the module's one kernel's parameters.
  virtual void launch(Dim3 grid, Dim3 block, uint32_t sharedBytes, const std::vector<const void*>& parameters) = 0;
};

// What the GPU engine needs of a GPU. All work is done in the order it was asked for; failures throw Error.
// Tests without a GPU put the CPU engine behind it.
class Device {
 public:
  struct Facts {
    std::string name;
    uint32_t multiprocessors = 1;
    uint32_t mostSharedBytes = 0;  // For one block.
    uint64_t memoryBytes = 0;
    bool hasWatchdog = false;  // It drives a display, and the system kills kernels that take seconds.
  };

  virtual ~Device() = default;
  virtual const Facts& facts() const = 0;
  virtual void* allocate(uint64_t bytes) = 0;  // Null if there is no room.
  virtual void release(void* address) noexcept = 0;
  virtual void clear(void* address, uint64_t bytes) = 0;
  virtual void upload(void* to, std::span<const std::byte> from) = 0;
  virtual void copy(void* to, const void* from, uint64_t bytes) = 0;
  virtual std::unique_ptr<Module> load(const std::string& ptx, const char* kernel) = 0;
  virtual void finish() = 0;

  // These do not wait for other work, and may be called from any thread.
  virtual void download(std::span<std::byte> to, const void* from) = 0;
  virtual void setFlag(uint32_t* address) noexcept = 0;
};

std::unique_ptr<Engine> makeEngine(std::shared_ptr<Device> device);

}  // namespace gridlens::gpu
