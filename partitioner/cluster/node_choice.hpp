#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "profiler/cost_profile.hpp"

namespace glinda::cluster {

/// Up to so many choices are all priced.
inline constexpr std::size_t most_choices = 512;

/// Nodes that can be hired.
struct NodeOffer {
  int count = 1;
  double price_per_hour = 0;
  /// One node's time for a share of the loop.
  std::function<double(const CostProfile& share)> seconds;
};

struct NodeChoice {
  /// For each offer.
  std::vector<int> counts;
  /// Of one call.
  double seconds = 0;
  double cost = 0;
};

/// The time and cost of a loop on every choice of nodes, cheapest first. Of more than most_choices, those
/// with evenly spread counts, and the likely cheapest within `deadline_seconds`. The ranks' agreement at the
/// end of a call takes one `latency_seconds` for each doubling of the nodes.
std::vector<NodeChoice> price_choices(const CostProfile& costs, std::span<const NodeOffer> offers,
                                      double latency_seconds, std::optional<double> deadline_seconds);

}  // namespace glinda::cluster
