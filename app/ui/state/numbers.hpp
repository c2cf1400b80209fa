#pragma once

#include <charconv>
#include <cstdint>
#include <limits>
#include <string_view>

#include "base/error.hpp"

namespace gridlens::ui {

// What the user typed for `what`. Throws Error unless it is a number that T holds.
template <class T>
T parseNumber(std::string_view what, std::string_view typed) {
  std::string_view text = typed.substr(0, typed.find_last_not_of(' ') + 1);
  while (text.starts_with(' ')) text.remove_prefix(1);
  T number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc() && end == text.data() + text.size()) return number;
  if constexpr (std::is_integral_v<T>)
    fail("“{}” was not taken: {} is a whole number from 0 to {}", typed, what, std::numeric_limits<T>::max());
  else
    fail("“{}” was not taken: {} is a number", typed, what);
}

}  // namespace gridlens::ui
