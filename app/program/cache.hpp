#pragma once

// The user's cache folder, where programs are built and their objects are kept.

#include <filesystem>
#include <string>
#include <string_view>

namespace gridlens::program {

// A new folder that only this user can enter. It goes with this object.
class Workshop {
 public:
  Workshop();
  ~Workshop();
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;

  const std::filesystem::path& folder() const { return folder_; }

 private:
  std::filesystem::path folder_;
};

void writeFile(const std::filesystem::path& path, std::string_view contents);

// A name for these bytes.
std::string digestOf(std::string_view bytes);

// Where the stand-in runtime and its headers lie; they are unpacked on first use.
const std::filesystem::path& runtimeFolder();

// The latest few hundred objects are kept. fetchObject is false if there is none by that name.
bool fetchObject(const std::string& digest, const std::filesystem::path& into);
void keepObject(const std::string& digest, const std::filesystem::path& object);

}  // namespace gridlens::program
