#pragma once

#include "source/sources.hpp"

// The compiler is baffled by code that a web page or word processor has damaged, or that is only a fragment.
namespace gridlens::source {

// Damage that is plain to see, such as curly quotes or forum tags, on or before the lines of the compiler's errors.
std::vector<Diagnostic> visibleDamage(const Sources& sources, const std::vector<Diagnostic>& errors);

// Adds its likely cause to each error whose cause we know. `hostNames` is what was left out as host code.
void explain(std::vector<Diagnostic>& errors, const Sources& sources, const std::vector<std::string>& hostNames);

}  // namespace gridlens::source
