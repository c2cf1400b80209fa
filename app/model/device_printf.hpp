#pragma once

#include "model/trace.hpp"

namespace gridlens {

// The text of a launch's calls of printf, block by block and with each warp in lockstep, so the same on every run.
std::string printedText(const std::vector<PrintRecord>& records, const std::vector<ArrayTrace>& arrays,
                        uint32_t threadsPerBlock);

}  // namespace gridlens
