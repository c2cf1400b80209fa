#include "ui/state/worker.hpp"

#include <gmock/gmock.h>

#include <semaphore>

#include "base/error.hpp"
#include "window/driver.hpp"

namespace gridlens::ui {
namespace {

using testing::ElementsAre;

class WorkerTest : public testing::Test {
 protected:
  // The first attempt runs until it is stopped.
  void postSlow(Job job, const std::string& name) {
    post(job, [this, name](const RunOptions& options, const Worker::Send& send) {
      if (attempts_++ == 0) {
        std::binary_semaphore stopped(0);
        const std::stop_callback callback(options.stop, [&] { stopped.release(); });
        started_.release();
        stopped.acquire();
        throw Cancelled();
      }
      send([this, name] { delivered.push_back(name); });
    });
    started_.acquire();
  }
  void postQuick(Job job, const std::string& name) {
    post(job, [this, name](const RunOptions&, const Worker::Send& send) {
      send([this, name] { delivered.push_back(name); });
    });
  }
  void post(Job job, Worker::Task task) {
    worker_.post(job, std::move(task), [this](const std::exception_ptr&) { delivered.emplace_back("failed"); });
  }
  void finish() {
    test::waitUntil([&] { return worker_.deliver(), !worker_.activity(); }, [] { return "the worker"; });
  }

  std::vector<std::string> delivered;

 private:
  int attempts_ = 0;
  std::binary_semaphore started_{0};
  Worker worker_{[] {}};
};

TEST_F(WorkerTest, ANewerTaskCancelsTheOlder) {
  postSlow(Job::Trace, "old");
  postQuick(Job::Trace, "new");
  finish();
  EXPECT_THAT(delivered, ElementsAre("new"));
}

TEST_F(WorkerTest, AnUrgentTaskInterruptsAndTheOtherStartsAgain) {
  postSlow(Job::Fix, "fix");
  postQuick(Job::Inspect, "inspect");
  finish();
  EXPECT_THAT(delivered, ElementsAre("inspect", "fix"));
}

TEST_F(WorkerTest, GoesOnAfterAFailure) {
  post(Job::Trace, [](const RunOptions&, const Worker::Send&) { fail("no"); });
  postQuick(Job::Findings, "next");
  finish();
  EXPECT_THAT(delivered, ElementsAre("failed", "next"));
}

}  // namespace
}  // namespace gridlens::ui
