#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "cpu/engine.hpp"
#include "support/launches.hpp"

namespace gridlens::test {

// A folder of the test's own, with a space and an accent in its name.
class Folder {
 public:
  Folder() { std::filesystem::create_directories(path_); }
  ~Folder() { std::filesystem::remove_all(path_); }

  std::string path(const std::string& name) const { return (path_ / name).string(); }
  std::string write(const std::string& name, std::string_view contents) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << contents;
    return path(name);
  }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / fmt::format("gridlens é {}", std::random_device()());
};

inline std::string errorOf(const auto& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

inline std::string errorIn(std::string_view text, const source::Settings& settings = {}) {
  return errorOf([&] { setupOf(text, settings); });
}

inline Trace traced(const Launch& launch) { return cpu::makeEngine()->run(launch, {}); }

template <class T>
std::vector<T> valuesIn(const ArrayTrace& array) {
  return {array.values->as<T>().begin(), array.values->as<T>().end()};
}

template <class T>
std::vector<T> resultOf(const Launch& launch, std::string_view buffer) {
  return valuesIn<T>(traced(launch).arrays[bufferIndex(launch, buffer)]);
}

// "A 3x4, B 12"
inline std::string shapesOf(const Launch& launch) {
  std::string text;
  for (const Buffer& buffer : launch.buffers) {
    text += (text.empty() ? "" : ", ") + buffer.name;
    for (int axis = buffer.shape.rank - 1; axis >= 0; --axis)
      text += fmt::format("{}{}", axis + 1 == buffer.shape.rank ? ' ' : 'x', buffer.shape.size[axis]);
  }
  return text;
}

}  // namespace gridlens::test
