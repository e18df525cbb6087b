#pragma once

#include <vector>

#include "partitioner/machine.hpp"

namespace glinda {

/// A loop's elements divided among the host and the accelerators, each part in index order.
struct Split {
  std::vector<Segment> host;
  std::vector<std::vector<Segment>> devices;
  /// Predicted; 0 for a probing split.
  double seconds = 0;
};

/// The division that should end soonest. As a rule the host takes the peak and the accelerators the bottom.
Split best_split(const CostProfile& profile, const Machine& machine);

/// Gives the accelerators the cheapest elements, up to `share` of the work.
Split pinned_split(const CostProfile& profile, const Machine& machine, double share);

/// Gives the accelerators `share` of each of many slices, so that timing the host's part shows the whole
/// shape.
Split probing_split(const CostProfile& profile, const Machine& machine, double share);

}  // namespace glinda
