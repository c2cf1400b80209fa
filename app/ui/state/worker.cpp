#include "ui/state/worker.hpp"

#include <utility>

#include "base/error.hpp"

namespace gridlens::ui {

Worker::Worker(std::function<void()> wake)
    : wake_(std::move(wake)), thread_([this](const std::stop_token& quit) { work(quit); }) {}

Worker::~Worker() {
  const std::scoped_lock lock(mutex_);
  orders_.clear();
  interrupt_.request_stop();
}

void Worker::post(Job job, Task task, Failed failed) {
  const std::scoped_lock lock(mutex_);
  orders_[job] = std::make_shared<Order>(std::move(task), std::move(failed), std::chrono::steady_clock::now());
  if (next() != running_) interrupt_.request_stop();
  signal_.notify_one();
}

void Worker::cancel(Job job) {
  const std::scoped_lock lock(mutex_);
  orders_.erase(job);
  if (next() != running_) interrupt_.request_stop();
}

// Job by job, since an answer may post or cancel others.
void Worker::deliver() {
  std::unique_lock lock(mutex_);
  for (auto order = orders_.begin(); order != orders_.end();) {
    const Job job = order->first;
    const auto answers = std::exchange(order->second->answers, {});
    if (order->second->done) orders_.erase(order);
    lock.unlock();
    for (const auto& answer : answers) answer();
    lock.lock();
    order = orders_.upper_bound(job);
  }
}

std::optional<Worker::Activity> Worker::activity() const {
  const std::scoped_lock lock(mutex_);
  if (orders_.empty()) return std::nullopt;
  const auto& [job, order] = *orders_.begin();
  const std::chrono::duration<double> age = std::chrono::steady_clock::now() - order->posted;
  return Activity{job, age.count(), order->progress};
}

std::shared_ptr<Worker::Order> Worker::next() const {
  for (const auto& [job, order] : orders_)
    if (!order->done) return order;
  return nullptr;
}

void Worker::work(const std::stop_token& quit) {
  std::unique_lock lock(mutex_);
  while (signal_.wait(lock, quit, [&] { return next() != nullptr; })) {
    running_ = next();
    interrupt_ = {};
    std::stop_token stop = interrupt_.get_token();
    lock.unlock();
    const bool finished = perform(*running_, std::move(stop));
    lock.lock();
    std::exchange(running_, nullptr)->done = finished;
    if (finished) wake_();
  }
}

bool Worker::perform(Order& order, std::stop_token stop) {
  const Send send = [&](std::function<void()> answer) {
    const std::scoped_lock lock(mutex_);
    order.answers.push_back(std::move(answer));
  };
  try {
    order.task({.stop = std::move(stop), .progress = [&](double share) { order.progress = share; }}, send);
  } catch (const Cancelled&) {
    return false;
  } catch (...) {
    send([failed = order.failed, error = std::current_exception()] { failed(error); });
  }
  return true;
}

}  // namespace gridlens::ui
