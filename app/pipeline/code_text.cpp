#include "pipeline/code_text.hpp"

#include <algorithm>

#include "source/tokens.hpp"

namespace gridlens::pipeline {
namespace {

constexpr size_t kNone = std::string_view::npos;

bool isNamePart(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

std::string withoutComments(std::string_view text) {
  std::string code(text);
  std::ranges::replace_if(code, [](char letter) { return letter != '\n' && letter != '\t'; }, ' ');
  for (const source::Token& token : source::tokenize(text))
    token.text.copy(&code[token.text.data() - text.data()], token.text.size());
  return code;
}

}  // namespace

CodeText::CodeText(std::string_view text) : text_(text), blanked_(withoutComments(text_)) {
  int depth = 0;
  for (size_t start = 0; start < blanked_.size();) {
    const std::string_view line = std::string_view(blanked_).substr(start, blanked_.find('\n', start) - start);
    const std::string_view code = trimmed(line);
    const auto codeStart = static_cast<size_t>(code.data() - blanked_.data());
    lines_.push_back({start, codeStart, codeStart + code.size(), depth});
    depth += static_cast<int>(std::ranges::count(code, '{') - std::ranges::count(code, '}'));
    start += line.size() + 1;
  }
}

std::string_view CodeText::code(int line) const {
  if (line < 1 || line > lineCount()) return {};
  const Line& found = lines_[line - 1];
  return std::string_view(blanked_).substr(found.codeStart, found.codeEnd - found.codeStart);
}

int CodeText::codeLineBefore(int line) const {
  do --line;
  while (line > 0 && (code(line).empty() || code(line).starts_with('#')));
  return line;
}

bool CodeText::startsStatement(int line) const {
  const std::string_view before = code(codeLineBefore(line));
  const bool followsPragma = code(line - 1).starts_with("#pragma");
  return !code(line).empty() && !before.empty() && depthBefore(line) > 0 && !followsPragma &&
         std::string_view(";{}").find(before.back()) != kNone && findWord(code(line), "else") != 0;
}

std::pair<int, int> CodeText::bodyAround(int line) const {
  int first = std::clamp(line, 1, lineCount());
  int last = first;
  while (first > 1 && depthBefore(first) > 0) --first;
  while (last < lineCount() && depthBefore(last + 1) > 0) ++last;
  return {first, last};
}

std::string CodeText::withInserted(int before, std::string_view statement) const {
  // It goes straight after the code above, so that a comment stays with the line that it describes.
  const int above = codeLineBefore(before);
  const Line& model = lines_[(code(before).starts_with('}') && above > 0 ? above : before) - 1];
  const std::string indentation = blanked_.substr(model.start, model.codeStart - model.start);
  int at = before;
  while (at > above + 1 && code(at - 1).empty() && text_.find("*/", lines_[at - 2].start) >= lines_[at - 1].start) --at;
  return std::string(text_).insert(lines_[at - 1].start, indentation + std::string(statement) + "\n");
}

std::string CodeText::withReplaced(int line, std::string_view statement) const {
  return std::string(text_).replace(lines_[line - 1].codeStart, code(line).size(), statement);
}

std::string CodeText::without(int line) const {
  const size_t start = lines_[line - 1].start;
  return std::string(text_).erase(start, line < lineCount() ? lines_[line].start - start : kNone);
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

size_t findWord(std::string_view text, std::string_view word, size_t from) {
  for (size_t at = text.find(word, from); at != kNone; at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || !isNamePart(text[at - 1])) && (end == text.size() || !isNamePart(text[end]))) return at;
  }
  return kNone;
}

std::optional<Assignment> assignmentOf(std::string_view code) {
  if (code.empty() || code.find(';') != code.size() - 1) return std::nullopt;
  code = trimmed(code.substr(0, code.size() - 1));
  for (const auto& [step, operation] : {std::pair("++", "+="), std::pair("--", "-=")}) {
    if (code.starts_with(step)) return Assignment{code.substr(2), operation, "1"};
    if (code.ends_with(step) && code.find('=') == kNone)
      return Assignment{code.substr(0, code.size() - 2), operation, "1"};
  }
  const size_t equals = code.find('=');
  if (equals == kNone || equals == 0) return std::nullopt;
  const size_t start = std::string_view("+-*/|&^").find(code[equals - 1]) != kNone ? equals - 1 : equals;
  return Assignment{trimmed(code.substr(0, start)), code.substr(start, equals + 1 - start),
                    trimmed(code.substr(equals + 1))};
}

}  // namespace gridlens::pipeline
