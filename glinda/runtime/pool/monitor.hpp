#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>

#include "glinda/runtime/clock.hpp"

namespace glinda::detail {

/// A mutex and its condition variable. Both spin at first: sleeping takes longer than many tasks do.
class Monitor {  // NOLINT(clang-analyzer-optin.performance.Padding)
 public:
  void lock() {
    const auto is_ours = [this] { return !held_.load(std::memory_order_relaxed) && mutex_.try_lock(); };
    if (!is_ours() && !spin(is_ours, 20e-6)) mutex_.lock();
    held_.store(true, std::memory_order_relaxed);
  }

  void unlock() {
    held_.store(false, std::memory_order_relaxed);
    mutex_.unlock();
  }

  // These two with the lock held.
  void notify() {
    changes_.store(changes_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    if (sleepers_ > 0) changed_.notify_all();
  }

  void wait() {
    const auto has_changed = [this, seen = changes_.load()] {
      return changes_.load(std::memory_order_relaxed) != seen;
    };
    unlock();
    spin(has_changed, 300e-6);
    lock();
    ++sleepers_;
    changed_.wait(*this, has_changed);
    --sleepers_;
  }

 private:
  static bool spin(const auto& is_done, double seconds) {
    for (const double end = now() + seconds; now() < end;) {
      if (is_done()) return true;
    }
    return false;
  }

  /// Idle threads poll it, so the lock is kept off its cache line.
  alignas(128) std::atomic<std::uint64_t> changes_ = 0;
  alignas(128) std::mutex mutex_;
  std::atomic<bool> held_ = false;
  int sleepers_ = 0;
  std::condition_variable_any changed_;
};

}  // namespace glinda::detail
