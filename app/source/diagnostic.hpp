#pragma once

#include <string>
#include <vector>

#include "base/error.hpp"

namespace gridlens::source {

struct Diagnostic {
  std::string file;
  int line = 0;  // From 1; 0 if it concerns the whole file.
  bool isError = true;
  std::string message;
};

// "file:line: error: message"
std::string describe(const Diagnostic& diagnostic);

// The text, its header or its code is wrong. what() describes every diagnostic, one to a line.
class CompileError : public Error {
 public:
  explicit CompileError(std::vector<Diagnostic> diagnostics);
  CompileError(std::string file, int line, std::string message);

  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
};

}  // namespace gridlens::source
