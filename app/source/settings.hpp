#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/launch.hpp"
#include "source/numbers.hpp"

namespace gridlens::source {

// What a buffer holds before the launch.
struct Input {
  // Declared: the initial value that a __device__ or __constant__ variable has in the source.
  enum class Kind : uint8_t { Uninitialised, Ramp, Random, Constant, File, Declared };

  Kind kind = Kind::Uninitialised;
  Number low = 0;  // Random: whole numbers from `low` to `high`. Constant: the value.
  Number high = 9;
  uint64_t seed = 0;
  uint64_t period = 0;  // Ramp: it starts again at 0 after so many; 0 for never.
  std::string path;     // File: a .npy file, which gives the buffer its shape too.
  // Cells typed in, by element number: one number, or one for each field with commas between.
  std::map<uint64_t, std::string> cells;
  bool operator==(const Input&) const = default;
};

// Everything that the user can change. What is left unset comes from the file's header, or is guessed.
struct Settings {
  std::string kernel;  // "scale" or "scale<float>".
  std::optional<Dim3> block;
  std::optional<Dim3> grid;  // Unset: it fits the output.
  std::optional<uint64_t> sharedBytes;
  std::map<std::string, std::string> values;  // Of parameters, as typed.
  std::map<std::string, Shape> shapes;        // Of buffers, as are the next two.
  std::map<std::string, Input> inputs;
  std::map<std::string, std::string> expects;  // Paths of .npy files.
  std::string reference;                       // The path of a kernel file that gives the right result.
  std::vector<std::string> defines;            // "NAME" or "NAME=VALUE".
  std::vector<std::string> includeFolders;
  uint64_t loopBudget = kDefaultLoopBudget;
  std::vector<int> skippedBarrierLines;
  bool operator==(const Settings&) const = default;
};

// These throw Error, naming the text.
Shape parseShape(std::string_view text);  // "[DEPTHx][ROWSx]COLUMNS"
// "ramp", "ramp % 100", "random", "random 0..3 seed 5", "7", "uninitialised" or "FILE.npy"
Input parseInput(std::string_view text);

}  // namespace gridlens::source
