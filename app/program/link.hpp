#pragma once

#include <span>

#include "program/process.hpp"
#include "program/runtime/protocol.hpp"

namespace gridlens::program {

// The program has ended.
struct Disconnected : std::exception {};

// Our side of runtime/protocol.hpp. Every call may throw Disconnected.
class Link {
 public:
  explicit Link(Descriptor socket) : socket_(std::move(socket)) {}

  bool fallsSilent() const;  // Waits a moment for a request.
  protocol::Request nextRequest();
  void send(const protocol::Command& command, std::span<const std::byte> following = {});

  // The program's own memory.
  void read(uint64_t address, std::span<std::byte> into);
  std::string readText(uint64_t address, uint64_t bytes);
  void write(uint64_t address, std::span<const std::byte> bytes);
  bool isMapped(uint64_t address, uint64_t bytes);

  void print(std::string_view text);

 private:
  void receive(std::span<std::byte> into);

  Descriptor socket_;
};

}  // namespace gridlens::program
