#include "program/cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <vector>

#include "base/embedded.hpp"
#include "base/error.hpp"

namespace gridlens {
EmbeddedFiles runtimeFiles();
}

namespace gridlens::program {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostObjects = 300;
constexpr auto kLongestBuild = std::chrono::hours(24 * 7);  // A window may hold on to its program for days.

// We run what lies in it, so nobody else may be able to write there.
bool makePrivate(const fs::path& folder) {
  std::error_code ignored;
  fs::create_directories(folder.parent_path(), ignored);
  mkdir(folder.c_str(), S_IRWXU);
  struct stat about = {};
  return lstat(folder.c_str(), &about) == 0 && S_ISDIR(about.st_mode) && about.st_uid == geteuid() &&
         (about.st_mode & (S_IWGRP | S_IWOTH)) == 0 && access(folder.c_str(), W_OK) == 0;
}

fs::path findCacheFolder() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  std::vector<fs::path> choices;
  if (cache != nullptr && *cache == '/') choices.push_back(fs::path(cache) / "gridlens/programs");
  if (home != nullptr && *home == '/') choices.push_back(fs::path(home) / ".cache/gridlens/programs");
  choices.push_back(fs::temp_directory_path() / fmt::format("gridlens-programs-{}", geteuid()));
  const auto usable = std::ranges::find_if(choices, makePrivate);
  if (usable == choices.end()) fail("cannot make the folder {} to build programs in", choices.front().string());
  return *usable;
}

const fs::path& cacheFolder() {
  static const fs::path folder = findCacheFolder();
  return folder;
}

fs::path objectPath(const std::string& digest) { return cacheFolder() / (digest + ".o"); }

// Other processes may be doing the same, so whatever is already gone is no error.
void prune() {
  std::error_code ignored;
  std::vector<std::pair<fs::file_time_type, fs::path>> objects;
  for (const fs::directory_entry& entry : fs::directory_iterator(cacheFolder(), ignored)) {
    const fs::file_time_type changed = entry.last_write_time(ignored);
    if (entry.path().extension() == ".o")
      objects.emplace_back(changed, entry.path());
    else if (entry.path().filename().string().starts_with("build-") &&
             changed < fs::file_time_type::clock::now() - kLongestBuild)
      fs::remove_all(entry.path(), ignored);
  }
  std::ranges::sort(objects, std::greater());
  for (size_t index = kMostObjects; index < objects.size(); ++index) fs::remove(objects[index].second, ignored);
}

fs::path unpackRuntime() {
  std::string all;
  for (const EmbeddedFile& file : runtimeFiles()) all.append(file.name).append(file.contents);
  fs::path folder = cacheFolder() / ("runtime-" + digestOf(all));
  if (fs::exists(folder)) return folder;
  const Workshop workshop;
  for (const EmbeddedFile& file : runtimeFiles()) writeFile(workshop.folder() / file.name, file.contents);
  std::error_code anotherWasFirst;
  fs::rename(workshop.folder(), folder, anotherWasFirst);
  return folder;
}

}  // namespace

Workshop::Workshop() {
  std::string name = cacheFolder() / "build-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail("cannot make a folder in {}", cacheFolder().string());
  folder_ = name;
}

Workshop::~Workshop() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

void writeFile(const fs::path& path, std::string_view contents) {
  if (!(std::ofstream(path, std::ios::binary) << contents << std::flush)) fail("cannot write {}", path.string());
}

std::string digestOf(std::string_view bytes) {
  return fmt::format("{:016x}{:x}", std::hash<std::string_view>()(bytes), bytes.size());
}

const fs::path& runtimeFolder() {
  static const fs::path folder = unpackRuntime();
  return folder;
}

bool fetchObject(const std::string& digest, const fs::path& into) {
  std::error_code missing;
  fs::last_write_time(objectPath(digest), fs::file_time_type::clock::now(), missing);
  return fs::copy_file(objectPath(digest), into, missing);
}

void keepObject(const std::string& digest, const fs::path& object) {
  const fs::path copy = object.string() + ".kept";
  fs::copy_file(object, copy);
  fs::rename(copy, objectPath(digest));
  prune();
}

}  // namespace gridlens::program
