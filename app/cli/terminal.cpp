#include "cli/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

namespace gridlens::cli {

std::string printable(std::string_view text) {
  std::string safe;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const bool isC0 = (byte < 0x20 && byte != '\n' && byte != '\t') || byte == 0x7f;
    const bool isC1 = byte == 0xc2 && at + 1 < text.size() && (static_cast<unsigned char>(text[at + 1]) & 0xe0) == 0x80;
    if (isC0 || isC1)
      safe += "\uFFFD";
    else
      safe += text[at];
    at += isC1 ? 1 : 0;
  }
  return safe;
}

void tell(std::string_view message) {
  std::fflush(stdout);
  fmt::print(stderr, "gridlens: {}\n", printable(message));
}

bool wantsColor(std::optional<bool> choice) {
  return choice.value_or(isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr);
}

}  // namespace gridlens::cli
