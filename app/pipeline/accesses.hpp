#pragma once

#include "analysis/efficiency.hpp"

namespace gridlens::pipeline {

// What the accesses of one block cost; nothing for a launch that was rejected or stopped. If `findings` are clean, it
// adds the notes `uncoalesced` and `bank-conflict` to them. Throws Cancelled.
std::vector<analysis::AccessSummary> judgeAccesses(const Launch& launch, const Trace& trace, uint32_t block,
                                                   std::vector<Finding>& findings, const std::stop_token& stop);

}  // namespace gridlens::pipeline
