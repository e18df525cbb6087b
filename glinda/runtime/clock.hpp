#pragma once

#include <chrono>

namespace glinda::detail {

/// Seconds since an arbitrary moment.
inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace glinda::detail
