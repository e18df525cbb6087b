#pragma once

#include <vector>

#include "profiler/cost_profile.hpp"

namespace glinda {

/// A stretch of time in which one host worker, or one accelerator, was busy. Times count from the call's
/// start.
struct Activity {
  /// The first accelerator. The second is -2, and so on.
  static constexpr int accelerator = -1;

  int worker = 0;
  /// Moving data, as opposed to running elements.
  bool copying = false;
  double start_seconds = 0;
  double seconds = 0;
};

/// How the latest profiled call went. It is for people to look at; no plan is made from it.
struct Timeline {
  std::vector<Activity> activities;
  std::vector<Range> accelerator_ranges;
};

}  // namespace glinda
