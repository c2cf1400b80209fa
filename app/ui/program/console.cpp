#include "ui/program/console.hpp"

#include <algorithm>
#include <utility>

namespace gridlens::ui {

void Console::append(char byte, Stream stream) {
  const bool continuesCharacter = (byte & 0xc0) == 0x80;
  const size_t room = kLineBytes + (continuesCharacter ? 3 : 0);
  if (lineEnded_ || (byte != '\n' && (lines_.back().stream != stream || lines_.back().text.size() >= room)))
    lines_.push_back({.stream = stream});
  if (lines_.size() > kMostLines) {
    lines_.pop_front();
    ++dropped_;
  }
  lineEnded_ = byte == '\n';
  std::string& line = lines_.back().text;
  if (byte == '\t')
    line.append(8 - line.size() % 8, ' ');
  else if (static_cast<unsigned char>(byte) >= ' ')
    line += byte;
}

void Console::print(std::string_view text, Stream stream) {
  const std::scoped_lock lock(mutex_);
  for (const char byte : text) append(byte, stream);
}

void Console::send(const std::string& line) {
  print(line + "\n", Stream::Input);
  const std::scoped_lock lock(mutex_);
  unread_ += line + "\n";
}

void Console::endInput() {
  const std::scoped_lock lock(mutex_);
  inputEnded_ = true;
}

bool Console::takesInput() const {
  const std::scoped_lock lock(mutex_);
  return !inputEnded_;
}

std::optional<std::string> Console::takeInput() {
  const std::scoped_lock lock(mutex_);
  if (inputEnded_ && unread_.empty()) return std::nullopt;
  return std::exchange(unread_, {});
}

size_t Console::size() const {
  const std::scoped_lock lock(mutex_);
  return lines_.size();
}

uint64_t Console::dropped() const {
  const std::scoped_lock lock(mutex_);
  return dropped_;
}

std::vector<Console::Line> Console::lines(size_t first, size_t end) const {
  const std::scoped_lock lock(mutex_);
  std::vector<Line> some;
  for (size_t i = first; i < std::min(end, lines_.size()); ++i) some.push_back(lines_[i]);
  return some;
}

}  // namespace gridlens::ui
