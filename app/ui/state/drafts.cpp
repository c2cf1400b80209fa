#include "ui/state/drafts.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "analysis/words.hpp"
#include "base/error.hpp"
#include "ui/state/files.hpp"

namespace gridlens::ui {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFirstLine = "// Unsaved edits of ";

std::string ageOf(fs::file_time_type time) {
  const auto minutes =
      std::chrono::duration_cast<std::chrono::minutes>(fs::file_time_type::clock::now() - time).count();
  if (minutes < 1) return "a moment ago";
  if (minutes < 120) return analysis::counted(minutes, "minute") + " ago";
  return (minutes < 48 * 60 ? analysis::counted(minutes / 60, "hour") : analysis::counted(minutes / 1440, "day")) +
         " ago";
}

}  // namespace

std::string Drafts::defaultFolder() {
  const char* state = std::getenv("XDG_STATE_HOME");
  if (state != nullptr && *state != 0) return std::string(state) + "/gridlens/drafts";
  const char* home = std::getenv("HOME");
  return std::string(home != nullptr ? home : ".") + "/.local/state/gridlens/drafts";
}

std::vector<Draft> Drafts::all() const {
  std::multimap<fs::file_time_type, Draft, std::greater<>> byTime;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder_, ignored)) {
    std::ifstream file(entry.path(), std::ios::binary);
    std::string first;
    if (entry.path().extension() != ".cu" || !std::getline(file, first) || !first.starts_with(kFirstLine)) continue;
    const auto time = entry.last_write_time(ignored);
    byTime.emplace(time, Draft{entry.path().stem().string(), first.substr(kFirstLine.size()),
                               (std::ostringstream() << file.rdbuf()).str(), ageOf(time)});
  }
  std::vector<Draft> drafts;
  for (auto& [time, draft] : byTime) drafts.push_back(std::move(draft));
  return drafts;
}

void Drafts::keep(const Draft& draft) const {
  std::error_code error;
  if (fs::create_directories(folder_, error)) fs::permissions(folder_, fs::perms::owner_all, error);
  if (error) fail("cannot make {}: {}", folder_, error.message());
  writeAtomically(pathOf(draft.id), fmt::format("{}{}\n{}", kFirstLine, draft.origin, draft.text));
}

void Drafts::discard(const std::string& id) const {
  std::error_code ignored;
  fs::remove(pathOf(id), ignored);
}

}  // namespace gridlens::ui
