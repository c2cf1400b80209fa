#pragma once

#include <string>

#include "cli/checking.hpp"
#include "program/program.hpp"

namespace gridlens::cli {

// One line each.
std::string jsonOf(const std::string& target, const Checked& checked);
std::string jsonOf(const std::string& target, const program::Result& result, EngineKind engine);
std::string jsonOfFailure(const std::string& target, const std::string& cause);

}  // namespace gridlens::cli
