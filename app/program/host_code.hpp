#pragma once

#include <map>

#include "program/allocation.hpp"
#include "program/executable.hpp"

namespace gridlens::program {

// The program's source, for saying where things happened in the user's terms.
class HostCode {
 public:
  explicit HostCode(const Executable& executable) : executable_(executable) {}

  // The innermost line that is the user's.
  HostLine lineOf(const protocol::Stack& stack);
  // The program's first file if there is no such file.
  source::KernelFilePtr file(const std::string& path);
  std::string_view textOn(const HostLine& line);

  // "line 12", or "line 12 of other.cu" as seen from another file.
  static std::string lineText(const HostLine& line, const std::string& seenFrom);
  // The pointer that the allocating line names, such as "d_a"; empty if that is unclear.
  std::string nameOf(const Allocation& allocation);
  // "d_a (allocated on line 12)", "the memory allocated on line 12", "the variable table"
  std::string describe(const Allocation& allocation, const std::string& seenFrom);

  // A finding about the host code alone.
  ProgramFinding finding(FindingKind kind, const protocol::Stack& stack, const Allocation* about = nullptr);

 private:
  void resolve(const protocol::Stack& stack);

  const Executable& executable_;
  std::map<uint64_t, HostLine> lines_;
  std::map<std::string, source::KernelFilePtr> files_;
};

// Adds a line to a finding, if it lies in the finding's file.
void addLine(Finding& finding, const HostLine& line, bool first = false);

}  // namespace gridlens::program
