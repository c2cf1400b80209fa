#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/one_of.hpp"

namespace gridlens::source {

std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, std::string_view separator);  // Each piece is trimmed.
std::string replaced(std::string_view text, std::string_view what, std::string_view with);
std::string lowered(std::string_view text);
std::string listed(const std::vector<std::string>& names);  // "a, b and c", or "none".

// How many bytes at the start are valid UTF-8.
size_t utf8Length(std::string_view text);

// What lies between the first `open` and the next `close`; empty if there is none.
std::string_view between(std::string_view text, std::string_view open, std::string_view close);

// These throw Error, naming the file. Here and below, a path may lead into a scene: see bundle.hpp.
std::string readFile(const std::string& path, uint64_t mostBytes);
std::string readSource(const std::string& path);

// Without a byte-order mark, carriage returns or the odd spaces of web pages. Throws for what is not source text.
std::string cleanSource(std::string_view text, const std::string& path);

bool isFile(const std::string& path);

// Changes whenever the file does.
std::string stampOf(const std::string& path);

// `relative`, taken from the folder of `file`.
std::string pathBeside(const std::string& file, std::string_view relative);

}  // namespace gridlens::source
