#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace gridlens::ui {

enum class Token : uint8_t { Plain, Keyword, Builtin, Literal, Comment };

// What each byte of CUDA source belongs to.
std::vector<Token> highlight(std::string_view text);

}  // namespace gridlens::ui
