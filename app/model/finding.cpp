#include "model/finding.hpp"

#include <array>

namespace gridlens {

std::string_view nameOf(FindingKind kind) {
  constexpr std::array kNames{"invalid-launch", "out-of-bounds", "misaligned",         "invalid-pointer",
                              "unwritten",      "race",          "uninitialized-read", "barrier-divergence",
                              "wrong-value",    "assertion",     "endless-loop",       "bad-copy",
                              "uncoalesced",    "bank-conflict", "idle-threads"};
  return kNames.at(static_cast<size_t>(kind));
}

std::string_view nameOf(Severity severity) {
  constexpr std::array kNames{"error", "warning", "note"};
  return kNames.at(static_cast<size_t>(severity));
}

std::string_view nameOfSpace(ptx::Space space) {
  switch (space) {
    case ptx::Space::Shared: return "shared";
    case ptx::Space::Local:
    case ptx::Space::Param: return "local";
    case ptx::Space::Constant: return "constant";
    default: return "global";
  }
}

}  // namespace gridlens
