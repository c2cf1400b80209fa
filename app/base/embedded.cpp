#include "base/embedded.hpp"

#include "base/error.hpp"

namespace gridlens {

std::string_view contentsOf(EmbeddedFiles files, std::string_view name) {
  for (const EmbeddedFile& file : files)
    if (file.name == name) return file.contents;
  fail("this build lacks its file {}", name);
}

}  // namespace gridlens
