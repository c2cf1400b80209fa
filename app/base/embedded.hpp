#pragma once

#include <span>
#include <string_view>

namespace gridlens {

// A file built into the program by gridlens_embed (cmake/parts.cmake). Its contents are followed by a zero byte.
struct EmbeddedFile {
  std::string_view name;
  std::string_view contents;
};

using EmbeddedFiles = std::span<const EmbeddedFile>;

std::string_view contentsOf(EmbeddedFiles files, std::string_view name);

}  // namespace gridlens
