#pragma once

#include <array>
#include <functional>

#include "glinda/detail/function_ref.hpp"
#include "partitioner/cluster/balancer.hpp"

namespace glinda::detail {

/// A report as it is sent.
struct PackedReport {
  PackedReport() = default;
  PackedReport(double call_seconds, const CostProfile& shape);
  cluster::Report unpacked() const;

  double seconds = 0;
  /// Those that are not needed are empty.
  std::array<Segment, cluster::max_report_segments> segments{};
};

/// Measures one rank's calls between two reviews.
class Meter {
 public:
  explicit Meter(bool wants_shape) : surveys_left_(wants_shape ? most_surveys : 0) {}

  /// Returns the time of `work`. Unless `elements` is 0, it is one Glinda loop over so many.
  double measure(std::int64_t elements, FunctionRef<void()> work);

  PackedReport report() const;

 private:
  /// Enough for each loop of a time step. A survey holds up the loop's own tuning.
  static constexpr int most_surveys = 16;

  int surveys_left_;
  std::int64_t calls_ = 0;
  double seconds_ = 0;
  /// Summed over the surveyed calls.
  CostProfile shape_;
  double surveyed_seconds_ = 0;
};

/// The costs of a block's elements, counted from 0, found without holding them all.
CostProfile shape_of_hint(Range block, const std::function<double(std::int64_t)>& cost);

}  // namespace glinda::detail
