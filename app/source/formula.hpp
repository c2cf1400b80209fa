#pragma once

#include <functional>

#include "source/numbers.hpp"

namespace gridlens::source {

struct Value {
  Number number = 0;
  bool isInteger = true;  // Integers divide as in C.
};

// Gives the value of a name such as "n" or "block.x", or throws Error.
using Lookup = std::function<Value(const std::string&)>;

// C's arithmetic, comparisons, logic and ?:, with min, max and ceil_div. Throws Error.
Value evaluate(std::string_view formula, const Lookup& lookup);

}  // namespace gridlens::source
