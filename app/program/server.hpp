#pragma once

#include "program/launcher.hpp"

namespace gridlens::program {

// Answers the stand-in runtime's requests.
class Server {
 public:
  explicit Server(State& state) : state_(state), launcher_(state) {}

  // Returns when the program has ended. Throws Cancelled, or Error for what we cannot do.
  void serve();
  // Judges what had to wait for the end. Result::ending must be set.
  void finish();

  const std::optional<HostLine>& crashLine() const { return crashLine_; }

 private:
  protocol::Command answer(const protocol::Request& request);
  protocol::Command answerAboutDevice(const protocol::Request& request);
  protocol::Command allocate(const protocol::Request& request);
  cudaError_t free(const protocol::Request& request);
  void release(Allocation& allocation, const protocol::Stack& stack);
  void judgeShared(Allocation& allocation);
  protocol::Command findSymbol(const protocol::Request& request);
  protocol::Command findPointer(uint64_t address);
  protocol::Command findKernel(const protocol::Request& request);

  State& state_;
  Launcher launcher_;
  std::optional<HostLine> crashLine_;
};

}  // namespace gridlens::program
