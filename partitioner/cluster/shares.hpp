#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "profiler/cost_profile.hpp"

namespace glinda::cluster {

/// One range for each rank. They follow one another from element 0, and any may be empty.
using Shares = std::vector<Range>;

Shares equal_shares(std::int64_t elements, int ranks);

/// The shares with which the last rank ends soonest, where rank r does `speeds[r]` of work in a second.
/// Among equally good ones, they are those nearest to being in proportion to the speeds.
Shares best_shares(const CostProfile& costs, std::span<const double> speeds);

double slowest_seconds(const Shares& shares, const CostProfile& costs, std::span<const double> speeds);

/// No division of the elements, into ranges or not, ends sooner.
double least_seconds(const CostProfile& costs, std::span<const double> speeds);

/// A share's segments, which are counted from its first element.
CostProfile part_of(const CostProfile& costs, Range share);
/// Moves segments by so many elements.
void shift(std::span<Segment> segments, std::int64_t elements);

/// Of size 0 if they do not meet.
inline Range overlap(Range first, Range second) {
  const std::int64_t begin = std::max(first.begin, second.begin);
  return {begin, std::max(begin, std::min(first.end, second.end))};
}

}  // namespace glinda::cluster
