#pragma once

#include <deque>

#include "program/allocation.hpp"
#include "program/link.hpp"

namespace gridlens::program {

// All of a program's allocations, each in an address window of its own.
class Memory {
 public:
  explicit Memory(Link& link);

  int sharedDescriptor() const { return shared_.get(); }

  // Throws Error past our limits.
  Allocation& allocate(Home home, uint64_t bytes);
  void free(Allocation& allocation, const protocol::Stack& stack);

  // The one in whose window this address lies, however far outside it and even if it is freed; or null.
  Allocation* near(uint64_t address);
  Allocation* live(uint64_t address);
  Allocation* registered(uint64_t hostAddress);
  std::vector<Allocation*> allLive();
  uint64_t bytesInUse() const { return inUse_; }

 private:
  void share(Allocation& allocation);

  Link& link_;
  Descriptor shared_;
  std::vector<std::unique_ptr<Allocation>> byWindow_;
  std::deque<uint32_t> spareWindows_;  // The longest unused first, so that a freed pointer stays recognisable.
  uint64_t inUse_ = 0;
};

}  // namespace gridlens::program
