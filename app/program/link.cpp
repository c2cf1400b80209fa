#include "program/link.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

namespace gridlens::program {
namespace {

using protocol::Order;

template <class Span, class Move>
void transfer(Span bytes, Move move) {
  while (!bytes.empty()) {
    const ssize_t moved = move(bytes);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) throw Disconnected();
    bytes = bytes.subspan(moved);
  }
}

}  // namespace

void Link::receive(std::span<std::byte> into) {
  transfer(into, [this](auto rest) { return recv(socket_.get(), rest.data(), rest.size(), MSG_WAITALL); });
}

void Link::send(const protocol::Command& command, std::span<const std::byte> following) {
  for (const auto bytes :
       std::initializer_list<std::span<const std::byte>>{std::as_bytes(std::span(&command, 1)), following})
    transfer(bytes, [this](auto rest) { return ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL); });
}

bool Link::fallsSilent() const {
  constexpr int kMilliseconds = 50;
  pollfd awaited{.fd = socket_.get(), .events = POLLIN};
  return poll(&awaited, 1, kMilliseconds) == 0;
}

protocol::Request Link::nextRequest() {
  protocol::Request request;
  receive(std::as_writable_bytes(std::span(&request, 1)));
  return request;
}

void Link::read(uint64_t address, std::span<std::byte> into) {
  send({.order = Order::Read, .address = address, .bytes = into.size()});
  receive(into);
}

std::string Link::readText(uint64_t address, uint64_t bytes) {
  std::string text(bytes, '\0');
  read(address, std::as_writable_bytes(std::span(text)));
  return text;
}

void Link::write(uint64_t address, std::span<const std::byte> bytes) {
  send({.order = Order::Write, .address = address, .bytes = bytes.size()}, bytes);
}

bool Link::isMapped(uint64_t address, uint64_t bytes) {
  send({.order = Order::Probe, .address = address, .bytes = bytes});
  std::byte answer{};
  receive({&answer, 1});
  return answer != std::byte{0};
}

void Link::print(std::string_view text) {
  send({.order = Order::Print, .bytes = text.size()}, std::as_bytes(std::span(text)));
}

}  // namespace gridlens::program
