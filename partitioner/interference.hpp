#pragma once

#include <cstdint>
#include <unordered_map>

#include "profiler/estimate.hpp"

namespace glinda {

/// How kinds of loops slow each other on one device, and so which should run together there.
/// Times are for one element, and those of the whole device: a task on half of it counts half its duration.
class Interference {
 public:
  using Kind = std::uint32_t;

  explicit Interference(int lanes) : tasks_until_trial_(6 * lanes) {}

  void note_alone(Kind kind, double seconds);
  void note_beside(Kind kind, Kind neighbour, double seconds);
  /// Counts toward the next trial, or the end of this one.
  void note_end();

  /// How many times longer than alone `kind` takes beside `neighbour`; 1 if unknown.
  double slowdown(Kind kind, Kind neighbour) const;

  /// Together, unless alone is clearly sooner. Now and then, for a few tasks, the answer is the opposite, so
  /// that both ways stay measured; that costs about 0.5 % of the time.
  bool runs_together(Kind first, Kind second);

 private:
  const Estimate* find(Kind kind, Kind neighbour) const;

  std::unordered_map<std::uint64_t, Estimate> estimates_;
  int tasks_until_trial_;
  /// The largest share of its time that a pair in the latest trial was expected to lose.
  double trial_loss_ = 0;
};

}  // namespace glinda
