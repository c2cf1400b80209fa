#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <utility>

namespace gridlens::ui {

// A value with undo and redo.
template <class T>
class History {
 public:
  static constexpr size_t kMaxSteps = 500;

  explicit History(T first = {}) : now_(std::move(first)) {}

  const T& now() const { return now_; }
  bool canUndo() const { return !past_.empty(); }
  bool canRedo() const { return !future_.empty(); }

  // Changes in a row that name the same gesture, such as one drag, are undone together.
  void set(T value, std::string_view gesture = {}) {
    if (value == now_) return;
    if (gesture.empty() || gesture != gesture_) past_.push_back(std::move(now_));
    if (past_.size() > kMaxSteps) past_.pop_front();
    now_ = std::move(value);
    gesture_ = gesture;
    future_.clear();
  }
  void endGesture() { gesture_.clear(); }
  void undo() { step(past_, future_); }
  void redo() { step(future_, past_); }

 private:
  void step(std::deque<T>& from, std::deque<T>& to) {
    if (from.empty()) return;
    to.push_back(std::exchange(now_, std::move(from.back())));
    from.pop_back();
    endGesture();
  }

  T now_;
  std::deque<T> past_, future_;
  std::string gesture_;
};

}  // namespace gridlens::ui
