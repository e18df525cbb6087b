#pragma once

// A rank's time is its elements' cost over its speed, and one measurement cannot tell the two apart. These
// functions do so from what changes between measurements.

#include <span>
#include <vector>

#include "partitioner/cluster/shares.hpp"

namespace glinda::cluster {

/// Neighbouring elements that one rank has timed.
struct Timed : Range {
  double seconds = 0;
};

/// The speed at which a rank ran `timed`: the nearest to `believed` that any quarter of the work bears out.
/// What slows all elements alike is thus put down to the rank, and anything else to the elements.
double speed_on(std::span<const Timed> timed, const CostProfile& costs, double believed);

/// Divides the time of a whole share, whose rank had the `earlier` one before. What differs from the
/// prediction is mostly put down to the elements near the cuts, because the sum of the others has been
/// measured before.
std::vector<Timed> apportion(const Timed& share, Range earlier, const CostProfile& costs, double speed);

/// For each of the `earlier` shares, the factor that puts its costs right. They were that rank's times,
/// scaled by its believed speed, and elements that a second rank has now timed show how wrong that was.
std::vector<double> cost_corrections(const Shares& earlier, const CostProfile& costs,
                                     std::span<const std::vector<Timed>> timed_by_rank);

}  // namespace glinda::cluster
