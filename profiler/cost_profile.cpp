#include "profiler/cost_profile.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace glinda {
namespace {

/// The work that would be booked to the wrong one of two neighbours if they were merged.
double misplaced_work(const Segment& left, const Segment& right) {
  const auto left_size = static_cast<double>(left.size());
  const auto right_size = static_cast<double>(right.size());
  return std::abs(left.cost - right.cost) * left_size * right_size / (left_size + right_size);
}

std::vector<Segment> merge_within(const std::vector<Segment>& segments, double tolerance) {
  std::vector<Segment> merged;
  double misplaced = 0;  // Summed over a run, or a gentle ramp would be flattened step by step.
  for (const Segment& segment : segments) {
    if (!merged.empty() && (misplaced += misplaced_work(merged.back(), segment)) <= tolerance) {
      const double work = merged.back().work() + segment.work();
      merged.back().end = segment.end;
      merged.back().cost = work / static_cast<double>(merged.back().size());
    } else {
      merged.push_back(segment);
      misplaced = 0;
    }
  }
  return merged;
}

}  // namespace

Load& Load::operator+=(const Load& other) {
  elements += other.elements;
  work += other.work;
  longest = std::max(longest, other.longest);
  return *this;
}

CostProfile::CostProfile(std::vector<Segment> segments) : segments_(std::move(segments)) {
  std::erase_if(segments_, [](const Segment& segment) { return segment.size() <= 0; });
  for (Segment& segment : segments_) {
    if (!std::isfinite(segment.cost) || segment.cost < least_cost) segment.cost = least_cost;
  }
}

CostProfile CostProfile::flat(std::int64_t size, double cost) { return CostProfile({{{0, size}, cost}}); }

std::vector<Segment>::const_iterator CostProfile::first_ending_after(std::int64_t element) const {
  return std::ranges::upper_bound(segments_, element, {}, &Segment::end);
}

Load CostProfile::load(Range range) const {
  Load load;
  if (range.size() <= 0) return load;
  for (auto segment = first_ending_after(range.begin);
       segment != segments_.end() && segment->begin < range.end; ++segment) {
    const auto elements =
        static_cast<double>(std::min(segment->end, range.end) - std::max(segment->begin, range.begin));
    load += {elements, elements * segment->cost, segment->cost};
  }
  return load;
}

Load CostProfile::load(std::span<const Range> ranges) const {
  Load sum;
  for (const Range& range : ranges) sum += load(range);
  return sum;
}

void CostProfile::slice(Range range, std::vector<Segment>& out) const {
  if (range.size() <= 0) return;
  for (auto segment = first_ending_after(range.begin);
       segment != segments_.end() && segment->begin < range.end; ++segment) {
    out.push_back(
        {{std::max(segment->begin, range.begin), std::min(segment->end, range.end)}, segment->cost});
  }
}

double CostProfile::distance(const CostProfile& other) const {
  const double own_work = load().work;
  const double other_work = other.load().work;
  double difference = 0;
  for (const Segment& segment : segments_) {
    const Range there{stretch(segment.begin, size(), other.size()),
                      stretch(segment.end, size(), other.size())};
    difference += std::abs(segment.work() / own_work - other.load(there).work / other_work);
  }
  return difference / 2;
}

CostProfile CostProfile::resized(std::int64_t new_size) const {
  std::vector<Segment> segments = segments_;
  for (Segment& segment : segments) {
    segment.begin = stretch(segment.begin, size(), new_size);
    segment.end = stretch(segment.end, size(), new_size);
  }
  return CostProfile(std::move(segments));
}

CostProfile CostProfile::scaled(double factor) const {
  std::vector<Segment> segments = segments_;
  for (Segment& segment : segments) segment.cost *= factor;
  return CostProfile(std::move(segments));
}

CostProfile CostProfile::compressed(std::size_t max_segments) const {
  max_segments = std::max<std::size_t>(max_segments, 1);
  double tolerance = load().work / static_cast<double>(8 * max_segments);
  std::vector<Segment> merged = merge_within(segments_, tolerance);
  while (merged.size() > max_segments) merged = merge_within(segments_, tolerance *= 2);
  merged.shrink_to_fit();
  return CostProfile(std::move(merged));
}

CostProfile CostProfile::updated(std::vector<Segment> measured) const {
  std::ranges::sort(measured, {}, &Segment::begin);
  std::vector<Segment> segments;
  std::int64_t covered = 0;
  for (const Segment& segment : measured) {
    slice({covered, segment.begin}, segments);
    segments.push_back(segment);
    covered = segment.end;
  }
  slice({covered, size()}, segments);
  return CostProfile(std::move(segments));
}

CostProfile interpolate(std::vector<Segment> samples, std::int64_t size) {
  if (samples.empty()) return {};
  std::ranges::sort(samples, {}, &Segment::begin);
  std::int64_t covered = 0;
  for (Segment& sample : samples) sample.begin = std::exchange(covered, sample.end);
  samples.back().end = size;
  return CostProfile(std::move(samples));
}

}  // namespace glinda
