#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace gridlens::source {

// A word, number, literal or operator of C++. It points into the text.
struct Token {
  std::string_view text;
  int line = 0;
  int directive = 0;  // The line on which its preprocessor directive starts; 0 in plain code.

  bool isName() const;
  bool isNumber() const;
  bool operator==(std::string_view other) const { return text == other; }
};

using Tokens = std::span<const Token>;

// Leaves out comments. Any text will do.
std::vector<Token> tokenize(std::string_view text);
std::vector<Token> withoutDirectives(Tokens tokens);
std::vector<Tokens> directivesOf(Tokens tokens);

// An empty token past either end, so that patterns can look around freely.
const Token& at(Tokens tokens, size_t index);

// The index of the bracket that closes the (, [ or { at `open`; tokens.size() if none does.
size_t closing(Tokens tokens, size_t open);

// Splits where `separator` stands outside all brackets.
std::vector<Tokens> splitAt(Tokens tokens, std::string_view separator);

// From the first token to the last, with whatever lies between.
std::string_view textOf(Tokens tokens);

// How many tokens from `index` on spell `name`, such as "A.rows[2]"; 0 if they do not, or if they are a field.
size_t spells(Tokens tokens, size_t index, std::string_view name);

}  // namespace gridlens::source
