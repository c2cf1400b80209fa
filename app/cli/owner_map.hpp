#pragma once

#include <string>

#include "cli/checking.hpp"

namespace gridlens::cli {

// The fitted buffer in the window's colours, small enough for a terminal. Empty if the kernel cannot write it.
std::string ownerMap(const Checked& checked);

}  // namespace gridlens::cli
