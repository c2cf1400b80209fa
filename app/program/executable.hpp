#pragma once

#include "program/cache.hpp"
#include "program/program.hpp"

namespace gridlens::program {

// The tools see absolute paths; the user should see those that they gave.
class Paths {
 public:
  explicit Paths(const Program& program);

  static std::string absolute(const std::string& path);
  std::string shown(const std::string& path) const;
  // Not the toolkit's, the C++ library's or ours.
  static bool isUsers(const std::string& path);

  // An absolute folder and how the user wrote it, each ending in a slash unless empty. The deepest come first.
  const std::vector<std::pair<std::string, std::string>>& folders() const { return folders_; }

 private:
  std::vector<std::pair<std::string, std::string>> folders_;
  std::vector<std::string> files_;
};

class Executable {
 public:
  explicit Executable(Program built) : program(std::move(built)), paths(program) {}

  std::string path() const { return workshop.folder() / "program"; }

  const Program program;
  const Paths paths;
  const Workshop workshop;
};

}  // namespace gridlens::program
