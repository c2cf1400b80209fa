#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gridlens::cli {

// The user's text with its control characters replaced, so that it cannot drive the terminal. Keeps \n and \t.
std::string printable(std::string_view text);

// "gridlens: message" on stderr.
void tell(std::string_view message);

bool wantsColor(std::optional<bool> choice);

}  // namespace gridlens::cli
