#pragma once

// Just enough C to show an index expression with numbers in place of its names.

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens::analysis {

struct Token {
  std::string_view text;  // A name keeps its members: "threadIdx.x".
  int line = 0;

  bool isName() const;
  bool operator==(std::string_view other) const { return text == other; }
};

using Tokens = std::span<const Token>;
using NameValues = std::map<std::string, std::string, std::less<>>;

// Without comments.
std::vector<Token> tokensOf(std::string_view text);

// How many tokens come before the first `,`, `;` or closing bracket that no bracket among them holds.
size_t expressionLength(Tokens tokens);

// "1*16 + 3": the names that have values are replaced by them.
std::string filledIn(Tokens tokens, const NameValues& values);

// Nothing unless it is arithmetic on whole numbers, all of them known.
std::optional<int64_t> evaluate(Tokens tokens, const NameValues& values);

}  // namespace gridlens::analysis
