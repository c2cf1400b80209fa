#pragma once

#include <map>

#include "source/numbers.hpp"
#include "source/outline.hpp"
#include "source/settings.hpp"

// What the names in a file tell us about its sizes.
namespace gridlens::source {

enum class Role : uint8_t { Columns, Rows, Depth, Count, Stride, Pitch, Bins, Offset, None };

// What people mean by such a name.
Role roleOf(std::string_view fullName);

using Constants = std::map<std::string, Number>;

// The whole numbers that `#define N 1024`, `const int N = 1024` and -D name.
Constants constantsOf(const Outline& outline, const Settings& settings);

}  // namespace gridlens::source
