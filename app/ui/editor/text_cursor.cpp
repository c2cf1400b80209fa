#include "ui/editor/text_cursor.hpp"

#include <cctype>

namespace gridlens::ui {
namespace {

constexpr std::string_view kIndent = "  ";

bool continues(std::string_view text, size_t at) { return at < text.size() && (text[at] & 0xc0) == 0x80; }

}  // namespace

bool isWordByte(char byte) {
  return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_' || (byte & 0x80) != 0;
}

size_t lineStart(std::string_view text, size_t at) { return at == 0 ? 0 : text.rfind('\n', at - 1) + 1; }

size_t lineEnd(std::string_view text, size_t at) { return std::min(text.find('\n', at), text.size()); }

size_t nextCharacter(std::string_view text, size_t at) {
  if (at < text.size()) ++at;
  while (continues(text, at)) ++at;
  return at;
}

size_t previousCharacter(std::string_view text, size_t at) {
  if (at > 0) --at;
  while (at > 0 && continues(text, at)) --at;
  return at;
}

size_t nextWord(std::string_view text, size_t at) {
  while (at < text.size() && !isWordByte(text[at])) ++at;
  while (at < text.size() && isWordByte(text[at])) ++at;
  return at;
}

size_t previousWord(std::string_view text, size_t at) {
  while (at > 0 && !isWordByte(text[at - 1])) --at;
  while (at > 0 && isWordByte(text[at - 1])) --at;
  return at;
}

void TextCursor::moveTo(size_t at, bool selecting) {
  caret = at;
  if (!selecting) anchor = at;
}

void TextCursor::selectWord(std::string_view text) {
  anchor = caret;
  while (anchor > 0 && isWordByte(text[anchor - 1])) --anchor;
  while (caret < text.size() && isWordByte(text[caret])) ++caret;
}

void TextCursor::follow(std::string_view before, std::string_view after) {
  const size_t same = std::ranges::mismatch(before, after).in1 - before.begin();
  size_t end = after.size();
  for (size_t old = before.size(); old > same && end > same && before[old - 1] == after[end - 1]; --old) --end;
  while (continues(after, end)) ++end;
  moveTo(end);
}

void TextCursor::replace(std::string& text, std::string_view with) {
  text.replace(low(), high() - low(), with);
  moveTo(low() + with.size());
}

void TextCursor::breakLine(std::string& text) {
  const size_t start = lineStart(text, low());
  const size_t code = std::min(text.find_first_not_of(" \t", start), low());
  const bool opens = low() > 0 && text[low() - 1] == '{';
  replace(text, "\n" + text.substr(start, code - start) + std::string(opens ? kIndent : ""));
}

void TextCursor::indent(std::string& text, bool outwards) {
  if (!selects() && !outwards) {
    replace(text, kIndent);
    return;
  }
  const size_t first = lineStart(text, low());
  size_t end = lineEnd(text, selects() ? high() - 1 : caret);
  for (size_t start = first; start <= end; start = lineEnd(text, start) + 1) {
    const size_t blanks = std::min(text.find_first_not_of(" \t", start), text.size()) - start;
    const size_t removed = outwards ? std::min(blanks, kIndent.size()) : 0;
    const std::string_view added = outwards ? "" : kIndent;
    text.replace(start, removed, added);
    end = end + added.size() - removed;
  }
  anchor = selects() ? first : end;
  caret = end;
}

}  // namespace gridlens::ui
