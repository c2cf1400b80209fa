#pragma once

// Each throws Error, saying what it wanted.

#include <string>
#include <string_view>
#include <utility>

#include "model/dim3.hpp"

namespace gridlens::cli {

uint64_t parseWhole(std::string_view text, uint64_t least, uint64_t most);
double parseSeconds(std::string_view text);
double parseStep(std::string_view text);                  // "3", "2.5", or "end" for infinity.
Dim3 parseDim3(std::string_view text, uint32_t omitted);  // "X[,Y[,Z]]"
std::pair<int, int> parsePictureSize(std::string_view text);
std::pair<std::string, std::string> parseBinding(std::string_view text);  // "NAME=VALUE"

}  // namespace gridlens::cli
