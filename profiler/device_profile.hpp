#pragma once

#include <span>

#include "profiler/cost_profile.hpp"

namespace glinda {

/// How one loop runs on one accelerator. Work is in seconds of one host core, as in CostProfile.
struct DeviceProfile {
  double launch_seconds = 10e-6;
  /// How many host cores the full device is worth, the loop's own warp divergence included.
  double throughput = 1;
  /// How many times longer one element takes on a device thread than on a host core.
  double latency = 1;
  double seconds_per_byte = 1e-10;
  /// How many times slower the host runs while the device runs and is being fed.
  double host_slowdown = 1;
  /// What a split call spends outside its two sides, on hand-over and merging. 0 until measured.
  double split_overhead_seconds = 0;

  /// The list-scheduling bound: the device is full until its longest element starts.
  double kernel_seconds(const Load& load) const {
    return load.elements > 0 ? launch_seconds + load.work / throughput + load.longest * latency : 0;
  }
};

/// One kernel that really ran.
struct KernelTiming {
  Load load;
  double seconds = 0;
};

/// Fits launch cost, throughput and latency to the timings, oldest first. What they cannot tell apart stays
/// in the proportions of `prior`.
DeviceProfile fit(const DeviceProfile& prior, std::span<const KernelTiming> timings);

}  // namespace glinda
