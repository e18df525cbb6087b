#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace glinda {

/// The elements [begin, end) of a loop, counted from 0.
struct Range {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  std::int64_t size() const { return end - begin; }
  bool operator==(const Range&) const = default;
};

/// Neighbouring elements that each take `cost` seconds on one host core.
struct Segment : Range {
  double cost = 0;

  double work() const { return cost * static_cast<double>(size()); }
};

/// All that the time of a set of elements depends on, on any device.
struct Load {
  double elements = 0;
  double work = 0;
  double longest = 0;

  Load& operator+=(const Load& other);
};

/// What each element of a loop costs, as a step function. Its size does not grow with the loop's.
class CostProfile {
 public:
  /// No element is free: this keeps every division by a cost finite.
  static constexpr double least_cost = 1e-12;

  CostProfile() = default;
  /// The segments must cover [0, n) in order; empty ones are dropped.
  explicit CostProfile(std::vector<Segment> segments);
  static CostProfile flat(std::int64_t size, double cost);

  bool empty() const { return segments_.empty(); }
  std::int64_t size() const { return empty() ? 0 : segments_.back().end; }
  const std::vector<Segment>& segments() const { return segments_; }

  Load load() const { return load({0, size()}); }
  Load load(Range range) const;
  Load load(std::span<const Range> ranges) const;

  /// Appends the parts of the segments that lie in `range`.
  void slice(Range range, std::vector<Segment>& out) const;

  /// The share of the work, 0 to 1, that lies elsewhere in `other`. Sizes and totals do not count, and
  /// neither does detail within one of this profile's segments.
  double distance(const CostProfile& other) const;

  /// The same shape over another number of elements.
  CostProfile resized(std::int64_t size) const;
  CostProfile scaled(double factor) const;
  /// Merges neighbours, first where that misplaces the least work, until at most `max_segments` are left.
  CostProfile compressed(std::size_t max_segments) const;
  /// Takes the costs of `measured`, which must not overlap, and keeps its own elsewhere.
  CostProfile updated(std::vector<Segment> measured) const;

 private:
  std::vector<Segment>::const_iterator first_ending_after(std::int64_t element) const;

  std::vector<Segment> segments_;
};

/// A profile from samples that do not overlap; a gap takes the cost of the sample after it.
CostProfile interpolate(std::vector<Segment> samples, std::int64_t size);

/// Where `position` of `from` elements falls among `to` elements. Monotone, and exact at both ends.
inline std::int64_t stretch(std::int64_t position, std::int64_t from, std::int64_t to) {
  __extension__ using Wide = __int128;
  return from == to ? position : static_cast<std::int64_t>(static_cast<Wide>(position) * to / from);
}

}  // namespace glinda
