#include "program/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <numeric>

#include "base/error.hpp"
#include "model/limits.hpp"

namespace gridlens::program {
namespace {

bool isShared(Home home) { return home == Home::Managed || home == Home::Pinned; }

}  // namespace

Memory::Memory(Link& link)
    : link_(link),
      shared_(memfd_create("gridlens", MFD_CLOEXEC)),
      byWindow_(kBufferWindows),
      spareWindows_(kBufferWindows) {
  std::iota(spareWindows_.begin(), spareWindows_.end(), 0);
}

Allocation& Memory::allocate(Home home, uint64_t bytes) {
  if (bytes > kMaxBufferBytes)
    fail("an allocation of {} bytes passes the limit of {} GiB", bytes, kMaxBufferBytes >> 30);
  if (inUse_ + bytes > protocol::kDeviceBytes)
    fail("the allocations pass the limit of {} GiB together", protocol::kDeviceBytes >> 30);
  if (spareWindows_.empty()) fail("the program passes the limit of {} allocations at a time", kBufferWindows);
  const uint32_t window = spareWindows_.front();
  spareWindows_.pop_front();
  Allocation& allocation = *(byWindow_[window] = std::make_unique<Allocation>());
  allocation.home = home;
  allocation.window = window;
  allocation.bytes = bytes;
  allocation.initialised = allocation.use.written = ByteMask(bytes);
  inUse_ += bytes;
  if (isShared(home)) share(allocation);
  return allocation;
}

// Each window has a stretch of one sparse file.
void Memory::share(Allocation& allocation) {
  const uint64_t bytes = allocation.bytes;
  const uint64_t offset = allocation.window * kMaxBufferBytes;
  void* mapping = ftruncate(shared_.get(), kBufferWindows * kMaxBufferBytes) != 0
                      ? MAP_FAILED
                      : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, shared_.get(),
                             static_cast<off_t>(offset));
  if (mapping == MAP_FAILED) fail("cannot map {} bytes of managed or pinned memory", bytes);
  allocation.share({static_cast<std::byte*>(mapping), [bytes](std::byte* start) {
                      madvise(start, bytes, MADV_REMOVE);
                      munmap(start, bytes);
                    }});
  link_.send({.order = protocol::Order::Map, .address = allocation.address(), .bytes = bytes, .values = {offset}});
}

void Memory::free(Allocation& allocation, const protocol::Stack& stack) {
  if (isShared(allocation.home))
    link_.send({.order = protocol::Order::Unmap, .address = allocation.address(), .bytes = allocation.bytes});
  allocation.freedAt = stack;
  allocation.release();
  inUse_ -= allocation.bytes;
  spareWindows_.push_back(allocation.window);
}

Allocation* Memory::near(uint64_t address) {
  return windowOf(address) < kBufferWindows ? byWindow_[windowOf(address)].get() : nullptr;
}

Allocation* Memory::live(uint64_t address) {
  Allocation* allocation = near(address);
  return allocation != nullptr && !allocation->freedAt ? allocation : nullptr;
}

Allocation* Memory::registered(uint64_t hostAddress) {
  for (const auto& allocation : byWindow_)
    if (allocation && allocation->home == Home::Registered && !allocation->freedAt &&
        hostAddress - allocation->hostAddress < allocation->bytes)
      return allocation.get();
  return nullptr;
}

std::vector<Allocation*> Memory::allLive() {
  std::vector<Allocation*> all;
  for (const auto& allocation : byWindow_)
    if (allocation && !allocation->freedAt) all.push_back(allocation.get());
  return all;
}

}  // namespace gridlens::program
