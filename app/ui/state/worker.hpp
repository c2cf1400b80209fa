#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <thread>

#include "model/engine.hpp"

namespace gridlens::ui {

// The most urgent first.
enum class Job : uint8_t { Start, Trace, Findings, Inspect, Trial, Fix };

// One background thread, with at most one task for each Job. A more urgent task interrupts the running one, which
// starts again afterwards. Tasks answer with functions that `deliver` runs on the window's thread.
class Worker {
 public:
  using Send = std::function<void(std::function<void()>)>;
  using Task = std::function<void(const RunOptions&, const Send&)>;
  using Failed = std::function<void(const std::exception_ptr&)>;

  struct Activity {
    Job job;
    double seconds;  // Since it was posted.
    double progress;
  };

  explicit Worker(std::function<void()> wake);
  ~Worker();

  // Replaces the job's earlier task, of which nothing more is delivered.
  void post(Job job, Task task, Failed failed);
  void cancel(Job job);
  void deliver();
  std::optional<Activity> activity() const;  // Of the most urgent unfinished job.

 private:
  struct Order {
    Task task;
    Failed failed;
    std::chrono::steady_clock::time_point posted;
    std::vector<std::function<void()>> answers;
    bool done = false;
    std::atomic<double> progress = 0;
  };

  std::shared_ptr<Order> next() const;
  void work(const std::stop_token& quit);
  bool perform(Order& order, std::stop_token stop);

  std::function<void()> wake_;
  mutable std::mutex mutex_;
  std::condition_variable_any signal_;
  std::map<Job, std::shared_ptr<Order>> orders_;
  std::shared_ptr<Order> running_;
  std::stop_source interrupt_;
  std::jthread thread_;
};

}  // namespace gridlens::ui
