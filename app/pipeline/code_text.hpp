#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens::pipeline {

// Source text by lines, counted from 1, with just enough understanding to propose edits. Running them is the proof.
class CodeText {
 public:
  explicit CodeText(std::string_view text);

  int lineCount() const { return static_cast<int>(lines_.size()); }
  // Without indentation and comments; empty for a line that does not exist.
  std::string_view code(int line) const;
  int depthBefore(int line) const { return lines_[line - 1].depth; }  // Of braces.
  // Whether a new statement on a line of its own before this one would change no other's meaning.
  bool startsStatement(int line) const;
  // The first and last line of the outermost braces around this line.
  std::pair<int, int> bodyAround(int line) const;

  // These give the whole new text.
  std::string withInserted(int before, std::string_view statement) const;
  std::string withReplaced(int line, std::string_view statement) const;
  std::string without(int line) const;

 private:
  struct Line {
    size_t start = 0;
    size_t codeStart = 0;
    size_t codeEnd = 0;
    int depth = 0;
  };
  int codeLineBefore(int line) const;

  std::string text_;
  std::string blanked_;  // The same with spaces for comments.
  std::vector<Line> lines_;
};

std::string_view trimmed(std::string_view text);
// Where `word` stands by itself, not as part of a longer name.
size_t findWord(std::string_view text, std::string_view word, size_t from = 0);

// `target operation value;` such as "a[i]", "+=", "1".
struct Assignment {
  std::string_view target, operation, value;
};
// Nothing unless `code` is exactly one such statement.
std::optional<Assignment> assignmentOf(std::string_view code);

}  // namespace gridlens::pipeline
