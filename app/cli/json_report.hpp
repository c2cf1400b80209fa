#pragma once

#include <string>

#include "cli/session.hpp"

namespace gridlens::cli {

// One line each.
std::string jsonOf(const std::string& target, const Checked& checked);
std::string jsonOfFailure(const std::string& target, const std::string& cause);

}  // namespace gridlens::cli
