#pragma once

#include <algorithm>
#include <map>
#include <set>

#include "source/formula.hpp"
#include "source/setup.hpp"

namespace gridlens::source {

// Gives a header's names their values, under the user's settings. Both must outlive it.
class Scope {
 public:
  Scope(const Header& header, const Settings& settings, const std::string& path)
      : header_(header), settings_(settings), path_(path) {}

  // Throws CompileError at the formula's line.
  Value operator()(const Header::Formula& formula);
  Value valueOf(const std::string& name);
  bool knows(const std::string& name) const;
  uint32_t sizeOf(const Header::Formula& formula, std::string_view what);
  Dim3 sizeOf(const std::vector<Header::Formula>& axes, std::string_view what);

  Dim3 block();
  // Formulas go by the header's block while the user's is impossible, so that there is still a launch to reject.
  Dim3 possibleBlock();

  std::function<Dim3()> grid;  // Unset until the kernel is known.

 private:
  Value parameterValue(const Header::Parameter& parameter);

  const Header& header_;
  const Settings& settings_;
  const std::string& path_;
  std::map<std::string, Value> known_;
  std::set<std::string> pending_;
};

bool isPossibleBlock(Dim3 block);
bool tiesBlockAxes(const Header& header);

// The element of `list` with that name, or null.
template <class List>
auto* named(List& list, std::string_view name) {
  const auto found = std::find_if(list.begin(), list.end(), [&](const auto& item) { return item.name == name; });
  return found == list.end() ? nullptr : &*found;
}

template <class List>
std::vector<std::string> namesOf(const List& list) {
  std::vector<std::string> names;
  names.reserve(list.size());
  for (const auto& item : list) names.push_back(item.name);
  return names;
}

}  // namespace gridlens::source
