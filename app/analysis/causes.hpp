#pragma once

// Mistakes in how a launch meets its data, which show as several kinds of finding.
// Each function returns whether the evidence shows its cause, and then has added it to the finding.

#include <span>

#include "analysis/evidence.hpp"

namespace gridlens::analysis {

// x and y swapped, a wrong row stride, or gridDim for blockDim, in the finding's own buffer.
bool blameIndex(const Evidence& evidence, Finding& finding);

// The launch spreads threads along an axis that the kernel never reads.
bool blameUnreadAxis(const Evidence& evidence, Finding& finding);
// The same, if that is all that tells these two threads apart.
bool blameUnreadAxis(const Evidence& evidence, Finding& finding, uint32_t first, uint32_t second);

// These threads lie beyond the buffer `output`, and nothing stopped them.
bool blameMissingGuard(const Evidence& evidence, Finding& finding, int output, std::span<const uint32_t> threads);

// The grid ends before the finding's buffer does.
bool blameShortGrid(const Evidence& evidence, Finding& finding);

}  // namespace gridlens::analysis
