#pragma once

// Stands in for Kokkos and CUDA, so that the runtime can be tested alone, under any sanitizer, and with data
// that the host may not touch. Workers are std::threads, and the three "GPUs" are emulated devices.

#include <optional>

#include "glinda/detail/loop.hpp"

namespace glinda::test {

struct FakeGpu {
  bool present = false;
  /// What the event timer reports; nothing while the timed kernel is "still running".
  std::optional<double> timer_reading;
  int timings_started = 0;
};

extern FakeGpu fake_gpu;

/// Runs `loop` on `threads` threads.
void run_on_threads(detail::Loop loop, int threads);

}  // namespace glinda::test
