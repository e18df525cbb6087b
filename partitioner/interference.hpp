#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <utility>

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
  /// that both ways stay measured; that costs about 1 % of the time.
  bool runs_together(Kind first, Kind second);

 private:
  /// How fast two kinds get on with half of the device each, where one after the other would be 1.
  struct Progress {
    double rate = 1;
    double doubt = 0;
  };

  using Pair = std::pair<Kind, Kind>;

  /// From the latest times, which may be of different ages.
  std::optional<Progress> latest_progress(Pair pair) const;
  void end_trial();
  const Estimate* find(Kind kind, Kind neighbour) const;

  bool is_owed(Kind kind, Kind neighbour);

  std::unordered_map<std::uint64_t, Estimate> estimates_;
  /// From trials, in which both ways were timed under the same conditions.
  std::map<Pair, Progress> settled_;
  /// Negative during a trial.
  int tasks_until_trial_;
  /// How many more times the trial wants each estimate measured.
  std::unordered_map<std::uint64_t, int> owed_;
  /// The pairs in this trial, and the share of their time that it should cost them.
  std::map<Pair, double> on_trial_;
};

}  // namespace glinda
