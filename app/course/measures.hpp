#pragma once

#include <span>

#include "course/outcome.hpp"

namespace gridlens::course {

// One number, or x, y and z.
struct Reading {
  std::vector<source::Number> numbers;
  double omitted = 0;       // What a y or z stands for that a claim leaves out.
  double tolerance = 1e-6;  // A float is not quite the decimal that is written for it.
};

using Arguments = std::vector<std::string>;

// Something that a claim can be about.
struct Measure {
  std::string_view form;                        // "sectors(ARRAY, OP)"
  Reading (*take)(Outcome&, const Arguments&);  // Throws Error.

  std::string_view name() const { return form.substr(0, form.find('(')); }
};

std::span<const Measure> measures();

}  // namespace gridlens::course
