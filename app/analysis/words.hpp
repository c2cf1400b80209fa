#pragma once

// How findings name elements, threads and lines. The window uses the same words.

#include <span>
#include <string>
#include <string_view>

#include "model/trace.hpp"

namespace gridlens::analysis {

std::string counted(uint64_t count, std::string_view noun);  // "1 thread", "12 threads"
std::string listed(std::span<const std::string> items);      // "a, b and c"
std::string linesText(std::span<const int> lines);           // "line 7", "lines 7 and 9"
std::string sizeText(Dim3 size);                             // "16 × 16", without trailing ones
std::string launchText(const Launch& launch);                // "<<<4, dim3(16, 16)>>>"

std::string arrayName(const ArrayInfo& array);
std::string declarationText(const ArrayInfo& array);               // "float[10][12]"
std::string elementText(const ArrayInfo& array, int64_t element);  // "C[3][2]"; it may lie outside.
// "out[896] to out[999]", "columns 32 to 39 of rows 0 to 9", "a[1], a[3], a[5] and 40 more".
std::string elementsText(const ArrayInfo& array, const ElementSet& elements);
std::string threadText(const Launch& launch, uint32_t thread);  // "thread (2, 3) of block 1"

}  // namespace gridlens::analysis
