#pragma once

#include <string>

#include "cli/checking.hpp"
#include "pipeline/fixes.hpp"

namespace gridlens::cli {

// The launch, its buffers and its findings, in the manner of a compiler. With colour it has an owner map too.
std::string reportText(const Checked& checked, const std::string& device, bool color);
std::string findingText(const Finding& finding, const source::KernelFile& file, bool color);
std::string fixText(const pipeline::Fix& fix, bool color);
std::string tallyText(const std::vector<Finding>& findings);  // "2 errors and 1 note"

}  // namespace gridlens::cli
