#pragma once

#include <numeric>
#include <vector>

#include "partitioner/split.hpp"

namespace glinda {

/// A loop's elements ranked from cheapest to costliest.
class Ranking {
 public:
  /// For each segment, a number of its elements.
  using Counts = std::vector<std::int64_t>;

  explicit Ranking(const CostProfile& profile);

  const std::vector<Segment>& segments() const { return segments_; }
  std::int64_t first_rank(std::size_t segment) const { return first_rank_[segment]; }
  std::int64_t size() const { return first_rank_.back(); }

  Load load(Range ranks) const;
  /// How many elements of each segment have one of the ranks.
  Counts counts(Range ranks) const;
  /// Gives each accelerator its count of every segment's elements, and the host the rest.
  Split divide(const std::vector<Counts>& counts) const;

 private:
  std::size_t segment_of(std::int64_t rank) const;
  double work_below(std::int64_t rank) const;

  std::vector<Segment> segments_;
  std::vector<std::int64_t> first_rank_{0};
  std::vector<double> work_below_{0};
};

/// The first value in [low, high] for which the monotone `holds` is true, or `high`.
template <class Predicate>
std::int64_t first_where(std::int64_t low, std::int64_t high, const Predicate& holds) {
  while (low < high) {
    const std::int64_t middle = std::midpoint(low, high);
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

}  // namespace glinda
