#pragma once

#include <span>
#include <vector>

#include "partitioner/variant.hpp"
#include "profiler/timings.hpp"

namespace glinda {

/// A variant and its predicted time; 0 where only a trial can tell.
struct Forecast {
  Variant variant;
  double seconds = 0;
};

/// What is known of one variant. Times are 0 where unknown.
struct Candidate {
  Variant variant;
  double predicted = 0;
  double measured = 0;
  /// The champion's time when this was measured. If that has changed since, so has the workload.
  double champion_then = 0;
  /// How long the loop had run in all when this was measured.
  double measured_at = 0;
  std::int64_t calls = 0;
};

/// Picks the variant for each call from the times of earlier calls. Calls come in stints of one variant:
/// long ones of the champion, and short trials of rivals, which together cost about 0.5 % of the loop's time.
class Selector {
 public:
  explicit Selector(Variant champion = {}, std::vector<Candidate> known = {});

  Variant current() const { return current_; }
  Variant champion() const { return champion_; }
  /// True in the opening stint and in trials.
  bool learning() const { return opening_ || current_ != champion_; }
  /// True for the calls that only prepare those that will be compared: two in the opening, and one in a
  /// trial.
  bool warming_up() const { return learning() && stint_.count() < (opening_ ? 2 : 1); }
  const std::vector<Candidate>& candidates() const { return candidates_; }
  double measured(Variant variant) const;

  /// Takes the time of a call of current(). True if the stint is over: conclude() and begin_stint() are due.
  bool record(double seconds);

  /// Books the stint so far, and crowns its variant if it won.
  void conclude();

  /// Starts a trial of the most promising rival that deserves one, or else a stint of the champion.
  void begin_stint(std::span<const Forecast> forecasts);

  /// In place of those two, for offline tuning: shares the calls among all variants that have any chance, and
  /// gives the most to the closest race. `baseline` is timed even if it has none.
  void conclude_search();
  void begin_search(std::span<const Forecast> forecasts, Variant baseline);

  /// Puts a variant in the champion's place, whatever their times.
  void crown(Variant variant);

  /// Crowns a variant that looks clearly faster, without a trial. For programs that call a loop only once.
  void adopt_best_forecast(std::span<const Forecast> forecasts);

 private:
  Candidate& candidate(Variant variant);
  /// The candidate itself or, if nothing is known of it, the same forms in another mode.
  const Candidate& evidence(const Candidate& candidate) const;
  double estimate(const Candidate& candidate) const;
  bool may_be_misjudged(const Candidate& candidate) const;
  bool deserves_trial(const Candidate& candidate) const;
  int trial_calls(const Candidate& candidate) const;

  std::vector<Candidate> candidates_;
  Timings stint_;
  double elapsed_ = 0;
  double champion_seconds_ = 0;
  /// The latest call's time, if it was far longer than the champion's.
  double overlong_seconds_ = 0;
  /// Two calls to find the costly elements, and one to time the plan that they lead to.
  int stint_calls_ = 3;
  int champion_calls_ = 0;
  Variant champion_;
  Variant current_;
  bool opening_ = true;
};

}  // namespace glinda
