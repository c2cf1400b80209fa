#pragma once

#include <cstdint>
#include <string_view>

namespace gridlens::ptx {

// Splits PTX into words, strings and single marks. A word that starts with a dot ends at the next one.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) { advance(); }

  bool atEnd() const { return token_.empty(); }
  std::string_view peek() const { return token_; }
  std::string_view take();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  bool atNumber() const { return !atEnd() && token_[0] >= '0' && token_[0] <= '9'; }
  bool atDirective() const { return token_.starts_with('.'); }
  int64_t integer();  // With its sign. 0f and 0d numbers give their bits.
  void skipLine();    // The one that holds the next token.
  void skipPast(char mark);

  [[noreturn]] void refuse(std::string_view problem) const;

 private:
  void skipBlanks();
  void advance();

  std::string_view text_;
  std::string_view token_;
  size_t next_ = 0;
};

}  // namespace gridlens::ptx
