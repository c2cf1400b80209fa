#include "model/limits.hpp"

#include "base/error.hpp"

namespace gridlens {
namespace {

constexpr std::string_view kAxes = "xyz";

std::string productOf(Dim3 size) {
  if (size.z != 1) return fmt::format("{} × {} × {} = {}", size.x, size.y, size.z, size.count());
  if (size.y != 1) return fmt::format("{} × {} = {}", size.x, size.y, size.count());
  return fmt::format("{}", size.x);
}

void checkAxes(std::string_view what, Dim3 size, Dim3 most, std::vector<std::string>& reasons) {
  for (int axis = 0; axis < 3; ++axis) {
    if (size[axis] == 0)
      reasons.push_back(fmt::format("{}.{} is 0; every dimension must be at least 1", what, kAxes[axis]));
    else if (size[axis] > most[axis])
      reasons.push_back(fmt::format("{}.{} is {}; it can be at most {}", what, kAxes[axis], size[axis], most[axis]));
  }
}

// Registers go to whole warps, 8 for each thread at a time, and warps to the four quarters of an SM.
uint64_t registersOfBlock(uint64_t threads, uint32_t each) {
  return (threads + 127) / 128 * 128 * ((each + 7) / 8 * 8);
}

}  // namespace

std::vector<std::string> rejectionsOf(const Launch& launch) {
  std::vector<std::string> reasons;
  const uint64_t threads = launch.block.count();
  if (threads > kMaxBlockThreads)
    reasons.push_back(fmt::format("{} threads; a block holds {}", productOf(launch.block), kMaxBlockThreads));
  else
    checkAxes("block", launch.block, kMaxBlock, reasons);
  checkAxes("grid", launch.grid, kMaxGrid, reasons);

  if (reasons.empty() && launch.kernel->maxThreads != 0 && threads > launch.kernel->maxThreads)
    reasons.push_back(fmt::format("{} threads; the kernel's __launch_bounds__ allow {}", productOf(launch.block),
                                  launch.kernel->maxThreads));
  if (reasons.empty() && registersOfBlock(threads, launch.registersPerThread) > kMaxBlockRegisters)
    reasons.push_back(fmt::format("{} threads with {} registers each take {} registers; a block has {}", threads,
                                  launch.registersPerThread, registersOfBlock(threads, launch.registersPerThread),
                                  kMaxBlockRegisters));

  const uint64_t fixed = launch.kernel->staticSharedBytes();
  if (launch.dynamicSharedBytes > launch.sharedLimit || fixed + launch.dynamicSharedBytes > launch.sharedLimit)
    reasons.push_back(fmt::format("{} static + {} dynamic bytes of shared memory; a block may have {}", fixed,
                                  launch.dynamicSharedBytes, launch.sharedLimit));
  return reasons;
}

void requireWithinOurLimits(const Launch& launch) {
  if (launch.grid.count() > kMaxThreads || launch.grid.count() * launch.block.count() > kMaxThreads)
    fail("{} blocks of {} threads pass the limit of {} threads in a launch", launch.grid.count(), launch.block.count(),
         kMaxThreads);
  uint64_t total = 0;
  for (const Buffer& buffer : launch.buffers) {
    if (buffer.bytes > kMaxBufferBytes)
      fail("{} has {} bytes, past the limit of {} GiB for a buffer", buffer.name, buffer.bytes, kMaxBufferBytes >> 30);
    total += buffer.bytes;
  }
  if (total > kMaxLaunchBytes)
    fail("the buffers have {} bytes together, past the limit of {} GiB for a launch", total, kMaxLaunchBytes >> 30);
}

}  // namespace gridlens
