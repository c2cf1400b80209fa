#include "ui/editor/syntax.hpp"

#include <cctype>
#include <set>

#include "ui/editor/text_cursor.hpp"

namespace gridlens::ui {
namespace {

Token tokenOfWord(std::string_view word) {
  static const std::set<std::string_view> kKeywords{"__constant__", "__device__", "__forceinline__",
                                                    "__global__",   "__host__",   "__restrict__",
                                                    "__shared__",   "auto",       "bool",
                                                    "break",        "case",       "char",
                                                    "class",        "const",      "constexpr",
                                                    "continue",     "default",    "dim3",
                                                    "do",           "double",     "else",
                                                    "enum",         "extern",     "false",
                                                    "float",        "for",        "half",
                                                    "if",           "inline",     "int",
                                                    "long",         "namespace",  "nullptr",
                                                    "return",       "short",      "signed",
                                                    "size_t",       "sizeof",     "static",
                                                    "struct",       "switch",     "template",
                                                    "true",         "typedef",    "typename",
                                                    "unsigned",     "using",      "void",
                                                    "volatile",     "while"};
  static const std::set<std::string_view> kBuiltins{"blockDim", "blockIdx", "gridDim", "threadIdx", "warpSize"};
  if (std::isdigit(static_cast<unsigned char>(word[0])) != 0) return Token::Literal;
  if (word[0] == '#' || kKeywords.contains(word)) return Token::Keyword;
  if (kBuiltins.contains(word) || word.starts_with("__") || word.starts_with("atomic")) return Token::Builtin;
  return Token::Plain;
}

size_t lengthOfQuoted(std::string_view text) {
  size_t at = 1;
  while (at < text.size() && text[at] != text[0] && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

std::pair<Token, size_t> firstToken(std::string_view text) {
  if (text.starts_with("//")) return {Token::Comment, lineEnd(text, 0)};
  if (text.starts_with("/*")) return {Token::Comment, std::min(text.find("*/", 2), text.size() - 2) + 2};
  if (text[0] == '"' || text[0] == '\'') return {Token::Literal, lengthOfQuoted(text)};
  if (!isWordByte(text[0]) && text[0] != '#') return {Token::Plain, 1};
  const bool isNumber = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  size_t length = 1;
  while (length < text.size() && (isWordByte(text[length]) || (isNumber && text[length] == '.'))) ++length;
  return {tokenOfWord(text.substr(0, length)), length};
}

}  // namespace

std::vector<Token> highlight(std::string_view text) {
  std::vector<Token> tokens;
  tokens.reserve(text.size());
  while (tokens.size() < text.size()) {
    const auto [token, length] = firstToken(text.substr(tokens.size()));
    tokens.insert(tokens.end(), length, token);
  }
  return tokens;
}

}  // namespace gridlens::ui
