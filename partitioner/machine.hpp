#pragma once

#include <limits>
#include <vector>

#include "profiler/device_profile.hpp"

namespace glinda {

/// The bytes that a call must move, given where its data lives.
struct Traffic {
  double host_only = 0;
  double device_only = 0;
  /// In a split call: moved before and after both sides run, and moved while the host computes.
  double split_serial = 0;
  double split_overlapped = 0;
  /// In a split call, for data that moves by row.
  double per_host_element = 0;
  double per_device_element = 0;
  /// What the copies occupy on the accelerator.
  double device_memory = 0;

  bool operator==(const Traffic&) const = default;
};

/// One accelerator, as one loop finds it.
struct AcceleratorModel {
  DeviceProfile rates;
  double memory = std::numeric_limits<double>::infinity();
  Traffic traffic;

  bool has_room() const { return traffic.device_memory <= memory; }
};

/// Everything but the elements' costs that a plan's time depends on.
struct Machine {
  int threads = 1;
  /// Starting and joining the host threads.
  double launch_seconds = 0;
  std::vector<AcceleratorModel> accelerators;
};

}  // namespace glinda
