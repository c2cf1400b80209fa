#include "source/diagnostic.hpp"

namespace gridlens::source {
namespace {

std::string describeAll(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += (text.empty() ? "" : "\n") + describe(diagnostic);
  return text;
}

}  // namespace

std::string describe(const Diagnostic& diagnostic) {
  return fmt::format("{}{}: {}: {}", diagnostic.file, diagnostic.line > 0 ? fmt::format(":{}", diagnostic.line) : "",
                     diagnostic.isError ? "error" : "warning", diagnostic.message);
}

CompileError::CompileError(std::vector<Diagnostic> diagnostics)
    : Error(describeAll(diagnostics)), diagnostics_(std::move(diagnostics)) {}

CompileError::CompileError(std::string file, int line, std::string message)
    : CompileError(std::vector{Diagnostic{std::move(file), line, true, std::move(message)}}) {}

}  // namespace gridlens::source
