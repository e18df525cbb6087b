#pragma once

#include <array>
#include <functional>

#include "profiler/cost_profile.hpp"

namespace glinda::cluster {

/// All that a rank tells of its share, however many elements that has.
inline constexpr std::size_t max_report_segments = 48;

/// What one rank has measured since the last review.
struct Report {
  /// For a mean call.
  double seconds = 0;
  /// What the share's elements, counted from 0, took on one of the rank's cores. Empty if that is unknown.
  CostProfile shape;
};

/// A report as it is sent.
struct PackedReport {
  PackedReport() = default;
  PackedReport(double call_seconds, const CostProfile& shape);
  Report unpacked() const;

  double seconds = 0;
  /// Those that are not needed are empty.
  std::array<Segment, max_report_segments> segments{};
};

/// Sums one rank's calls between two reviews. They may be of different loops.
class Tally {
 public:
  /// `shape` may be empty, and its positions may be groups of the share's `elements`.
  void add(double seconds, const CostProfile& shape, std::int64_t elements);
  PackedReport report() const;

 private:
  std::int64_t calls_ = 0;
  double seconds_ = 0;
  /// Of the calls that had a shape.
  CostProfile shape_;
  double shaped_seconds_ = 0;
};

/// The costs of a block's elements, counted from 0, found without holding them all.
CostProfile shape_of_hint(Range block, const std::function<double(std::int64_t)>& cost);

}  // namespace glinda::cluster
