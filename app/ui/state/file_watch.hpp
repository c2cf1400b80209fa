#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace gridlens::ui {

// Notices when files change, vanish or come back.
class FileWatch {
 public:
  explicit FileWatch(std::function<void()> wake);

  void watch(const std::vector<std::string>& paths);
  bool takeChange() { return changed_.exchange(false); }

 private:
  struct Stamp {
    int64_t time = 0;
    uint64_t bytes = 0;
    bool operator==(const Stamp&) const = default;
  };

  static Stamp stampOf(const std::string& path);
  void poll(const std::stop_token& quit);

  std::function<void()> wake_;
  std::mutex mutex_;
  std::condition_variable_any signal_;
  std::map<std::string, Stamp> stamps_;
  std::atomic<bool> changed_ = false;
  std::jthread thread_;
};

}  // namespace gridlens::ui
