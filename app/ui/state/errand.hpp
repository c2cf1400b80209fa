#pragma once

#include <optional>
#include <string>

#include "ui/state/worker.hpp"

namespace gridlens::ui {

// Answers one kind of question on a thread of its own. A new question cancels the one before it.
template <class Question, class Answer>
class Errand {
 public:
  using Solve = Answer (*)(const Question&, const RunOptions&);

  struct Done {
    Question question;
    Answer answer;
    std::string problem;  // With one, the answer is empty.
  };

  Errand(Solve solve, std::function<void()> wake) : solve_(solve), worker_(std::move(wake)) {}

  void ask(const Question& question) {
    if (std::exchange(asked_, question) == question) return;
    const auto task = [this, question](const RunOptions& options, const Worker::Send& send) {
      send([this, done = Done{question, solve_(question, options), {}}] { done_ = done; });
    };
    worker_.post(Job::Inspect, task, [this, question](const std::exception_ptr& thrown) {
      try {
        std::rethrow_exception(thrown);
      } catch (const std::exception& error) {
        done_ = Done{question, {}, error.what()};
      }
    });
  }

  void forget() {
    worker_.cancel(Job::Inspect);
    asked_.reset();
    done_.reset();
  }

  void deliver() { worker_.deliver(); }
  std::optional<Worker::Activity> activity() const { return worker_.activity(); }
  const Question* asked() const { return asked_ ? &*asked_ : nullptr; }
  const Done* latest() const { return done_ ? &*done_ : nullptr; }  // It may be of an earlier question.
  const Done* current() const { return done_ && done_->question == asked_ ? &*done_ : nullptr; }

 private:
  Solve solve_;
  std::optional<Question> asked_;
  std::optional<Done> done_;
  Worker worker_;
};

}  // namespace gridlens::ui
