#pragma once

#include <vector>

#include "partitioner/machine.hpp"

namespace glinda {

/// A loop's elements divided between the host and the accelerator, each side in index order.
struct Split {
  std::vector<Segment> host;
  std::vector<Segment> device;
  /// Predicted, for best_split() only.
  double seconds = 0;
};

/// The division that should end soonest. As a rule the host takes the peak and the accelerator the bottom.
Split best_split(const CostProfile& profile, const Machine& machine);

/// Gives the accelerator the cheapest elements, up to `share` of the work.
Split pinned_split(const CostProfile& profile, double share);

/// Gives the accelerator `share` of each of many slices, so that timing the host's part shows the whole
/// shape.
Split probing_split(const CostProfile& profile, double share);

}  // namespace glinda
