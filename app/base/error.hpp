#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace gridlens {

// We could not do the job. The message is for the user and names the cause. A faulty kernel is never an Error.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The caller asked for the work to stop.
class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "cancelled"; }
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace gridlens
