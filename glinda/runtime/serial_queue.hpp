#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace glinda::detail {

/// Runs tasks in order on a thread of its own, which starts with the first task.
class SerialQueue {
 public:
  SerialQueue() = default;
  SerialQueue(const SerialQueue&) = delete;
  SerialQueue& operator=(const SerialQueue&) = delete;
  /// Finishes the tasks first.
  ~SerialQueue();

  void post(std::function<void()> task);

  /// Waits for all tasks, and rethrows what the first to fail threw. Those queued behind it are dropped.
  void wait();

 private:
  void serve();

  std::mutex mutex_;
  std::condition_variable changed_;
  /// A task stays at the front while it runs.
  std::deque<std::function<void()>> tasks_;
  std::exception_ptr failure_;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace glinda::detail
