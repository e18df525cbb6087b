#pragma once

#include <chrono>
#include <ctime>

namespace glinda::detail {

/// Seconds since an arbitrary moment.
inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Changes every few milliseconds, and is several times cheaper to read than now().
inline long coarse_tick() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
  return time.tv_nsec;
}

}  // namespace glinda::detail
