#pragma once

#include <span>
#include <vector>

#include "partitioner/cluster/calibration.hpp"
#include "partitioner/cluster/report.hpp"
#include "partitioner/cluster/shares.hpp"

namespace glinda::cluster {

/// The time to move the ranks' data from some shares to others.
struct MovePrice {
  /// For an element that changes its rank, and for any other.
  double moving_bytes = 0;
  double staying_bytes = 0;
  double seconds_per_byte = 1e-9;

  /// Of the rank that has the most to do.
  double bytes(const Shares& from, const Shares& to) const;
};

struct Review {
  bool moved = false;
  /// The next reports should have shapes.
  bool wants_shapes = true;
  /// Predicted: a call with the shares as they were, one with the best, and the move between them.
  double seconds = 0;
  double best_seconds = 0;
  double move_seconds = 0;
};

/// Learns the elements' costs and the ranks' speeds from reports, and decides when the shares change.
class Balancer {
 public:
  /// With a `hint` of all elements' costs in any unit, the first shares have equal costs.
  Balancer(std::int64_t elements, int ranks, const CostProfile& hint = {});

  const Shares& shares() const { return shares_; }
  /// In a unit of their own.
  const std::vector<double>& speeds() const { return speeds_; }
  const CostProfile& costs() const { return costs_; }

  /// Takes one report for each rank, on `calls` calls with the present shares.
  Review review(std::span<const Report> reports, std::int64_t calls, const MovePrice& price);
  /// Goes back to shares whose data could not be moved.
  void restore(const Shares& shares) { shares_ = shares; }

 private:
  /// How far a rank's past is to be trusted.
  struct Trust {
    /// The number of measurements behind its speed and its share's costs.
    double evidence = 0;
    /// Its last report was put aside as a likely spike.
    bool doubted = false;
  };

  void guess_speeds(std::span<const Report> reports);
  /// Empties the times that are to be ignored. True if there were any.
  bool doubt_surprises(std::span<const Report> reports, std::span<std::vector<Timed>> timed);
  void correct_units(std::span<const std::vector<Timed>> timed);
  void learn(std::span<const Report> reports, std::span<const std::vector<Timed>> timed);
  void encourage_idle_ranks();
  void move_to(const Shares& shares);

  Shares shares_;
  /// The shares at the last review; none before the first.
  Shares reviewed_;
  CostProfile costs_;
  bool hinted_;
  std::vector<double> speeds_;
  std::vector<Trust> trust_;
  /// What better shares would have saved since they were first seen.
  double lost_seconds_ = 0;
  int calm_reviews_ = 0;
};

}  // namespace glinda::cluster
