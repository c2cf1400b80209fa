#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace gridlens {

inline bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

}  // namespace gridlens
