#pragma once

#include <cstddef>
#include <cstdint>

#include "glinda/placement.hpp"

namespace glinda {

/// Whether a device runs several tasks at once, or gives all its threads to one at a time.
enum class Together : std::uint8_t {
  /// Where that has been measured to end sooner, and deadlines are still predicted to be met.
  when_sooner,
  always,
  never,
};

struct PoolOptions {
  Placement placement = earliest_finish();
  Together together = Together::when_sooner;
  /// A submission past either limit first runs the pending tasks. The bytes are those of their Views.
  int max_pending = 4096;
  std::size_t max_pending_bytes = std::size_t{4} << 30U;
};

}  // namespace glinda
