#pragma once

#include "program/executable.hpp"

namespace gridlens::program {

// These turn a tool's messages into a source::CompileError, or an Error that names what we do not stand in for.
[[noreturn]] void failCompiling(std::string_view log, const Paths& paths, const std::string& file);
[[noreturn]] void failLinking(std::string_view log, const Paths& paths, const std::string& file);

}  // namespace gridlens::program
