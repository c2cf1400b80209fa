#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>

namespace gridlens {

// One array of a Trace. It stays where its engine made it, and never changes. Safe to use from any thread.
class Plane {
 public:
  virtual ~Plane() = default;

  virtual uint64_t bytes() const = 0;
  // All of it. From a GPU the first call copies it, so the window must not call this while it has interop.
  virtual std::span<const std::byte> host() const = 0;
  // A small piece, without copying the rest.
  virtual void read(uint64_t offset, std::span<std::byte> into) const {
    std::memcpy(into.data(), host().data() + offset, into.size());
  }
  // Its CUDA address; 0 if it lies in host memory.
  virtual uint64_t deviceAddress() const { return 0; }

  template <class T>
  std::span<const T> as() const {
    const auto all = host();
    return {reinterpret_cast<const T*>(all.data()), all.size() / sizeof(T)};
  }
  template <class T>
  T at(uint64_t index) const {
    T value{};
    read(index * sizeof(T), std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }
};

using PlanePtr = std::shared_ptr<const Plane>;

}  // namespace gridlens
