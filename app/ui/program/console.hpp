#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens::ui {

// What a program prints and what is typed to it. Safe to use from any thread.
class Console {
 public:
  static constexpr size_t kMostLines = 10000;  // The latest are kept.
  static constexpr size_t kLineBytes = 1000;   // A longer line goes on in the next.

  enum class Stream : uint8_t { Output, Errors, Input };
  struct Line {
    std::string text;
    Stream stream = Stream::Output;
  };

  void print(std::string_view text, Stream stream);
  void send(const std::string& line);
  void endInput();
  bool takesInput() const;
  std::optional<std::string> takeInput();  // As program::Callbacks::input.

  size_t size() const;
  uint64_t dropped() const;
  std::vector<Line> lines(size_t first, size_t end) const;

 private:
  void append(char byte, Stream stream);

  mutable std::mutex mutex_;
  std::deque<Line> lines_;
  bool lineEnded_ = true;
  uint64_t dropped_ = 0;
  std::string unread_;
  bool inputEnded_ = false;
};

}  // namespace gridlens::ui
