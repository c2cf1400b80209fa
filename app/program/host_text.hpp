#pragma once

// Readings of single lines of host code. They serve only to word findings and propose fixes, so they may fail.

#include <string>
#include <string_view>
#include <vector>

namespace gridlens::program {

// What stands between <<< and >>>, split at its commas. Empty unless the line has all of one launch's.
std::vector<std::string> configurationOn(std::string_view line);

struct AllocatingCall {
  std::string pointer;  // What follows the &.
  std::string size;     // Empty if it has more than one.
};
// Empty unless the line has exactly one such call.
AllocatingCall allocatingCallOn(std::string_view line);

// The nearest line above `line` that gives this name its value; 0 if there is none, or if it is no plain name.
int definitionOf(std::string_view name, std::string_view text, int line);

}  // namespace gridlens::program
