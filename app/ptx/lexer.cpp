#include "ptx/lexer.hpp"

#include <algorithm>
#include <charconv>

#include "base/error.hpp"

namespace gridlens::ptx {
namespace {

bool inWord(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '$' ||
         c == '%' || c == '.';
}

}  // namespace

std::string_view Lexer::take() {
  if (atEnd()) refuse("the text ends too soon");
  const std::string_view token = token_;
  advance();
  return token;
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) refuse(fmt::format("expected '{}'", token));
}

int64_t Lexer::integer() {
  const bool negative = accept("-");
  if (!atNumber()) refuse("expected a number");
  std::string_view digits = token_;
  if (digits.ends_with('U')) digits.remove_suffix(1);
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') {
    const char prefix = static_cast<char>(digits[1] | 0x20);
    base = prefix == 'b' ? 2 : (prefix == 'x' || prefix == 'f' || prefix == 'd' ? 16 : 8);
    digits.remove_prefix(base == 8 ? 1 : 2);
  }
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc() || end != digits.data() + digits.size()) refuse("this is not a whole number");
  advance();
  return static_cast<int64_t>(negative ? 0 - value : value);
}

void Lexer::skipLine() { skipPast('\n'); }

void Lexer::skipPast(char mark) {
  const size_t found = text_.find(mark, next_ - token_.size());
  next_ = found == std::string_view::npos ? text_.size() : found + 1;
  advance();
}

void Lexer::refuse(std::string_view problem) const {
  const auto line = 1 + std::ranges::count(text_.substr(0, next_), '\n');
  fail("cannot read line {} of the PTX, at '{}': {}", line, token_.substr(0, 40), problem);
}

void Lexer::skipBlanks() {
  while (next_ < text_.size()) {
    const std::string_view rest = text_.substr(next_);
    if (static_cast<unsigned char>(rest[0]) <= ' ')
      ++next_;
    else if (rest.starts_with("//"))
      next_ += std::min(rest.find('\n'), rest.size());
    else if (rest.starts_with("/*"))
      next_ += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    else
      break;
  }
}

void Lexer::advance() {
  skipBlanks();
  const std::string_view rest = text_.substr(next_);
  size_t length = std::min<size_t>(1, rest.size());
  if (rest.starts_with('"')) {
    while (length < rest.size() && rest[length] != '"') length += rest[length] == '\\' ? 2 : 1;
    length = std::min(length + 1, rest.size());
  } else if (!rest.empty() && inWord(rest[0])) {
    while (length < rest.size()) {
      if (rest.substr(length).starts_with("::"))
        length += 2;
      else if (inWord(rest[length]) && (rest[length] != '.' || rest[0] != '.'))
        ++length;
      else
        break;
    }
  }
  token_ = rest.substr(0, length);
  next_ += length;
}

}  // namespace gridlens::ptx
