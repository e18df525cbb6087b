#include "partitioner/selector.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace glinda {
namespace {

/// A rival must win by this much, so that noise does not change the plan.
constexpr double winning_ratio = 0.98;
/// Predictions are rough; a rival predicted to be slower than this is not worth a call.
constexpr double plausible_ratio = 1.25;
/// Timing the elements of a short call inflates their costs, so a predicted loss under this may be a win.
constexpr double doubtful_loss_seconds = 100e-6;
/// A change of the champion's time beyond this factor means a new workload.
constexpr double drift_ratio = 1.5;
constexpr double trial_budget = 0.005;
constexpr int shortest_champion_stint = 8;
constexpr int longest_champion_stint = 1024;

}  // namespace

Selector::Selector(Variant champion, std::vector<Candidate> known)
    : candidates_(std::move(known)), champion_(champion), current_(champion) {
  champion_seconds_ = measured(champion);
}

double Selector::measured(Variant variant) const {
  const auto found = std::ranges::find(candidates_, variant, &Candidate::variant);
  return found == candidates_.end() ? 0 : found->measured;
}

Candidate& Selector::candidate(Variant variant) {
  const auto found = std::ranges::find(candidates_, variant, &Candidate::variant);
  return found != candidates_.end() ? *found : candidates_.emplace_back(Candidate{variant});
}

bool Selector::record(double seconds) {
  elapsed_ += seconds;
  // Two calls in a row that are far too long are no spike, and make the stint's earlier calls obsolete.
  const bool far_too_long = !learning() && seconds > 8 * champion_seconds_;
  const double before = std::exchange(overlong_seconds_, far_too_long ? seconds : 0);
  if (far_too_long && before > 0) {
    stint_ = {};
    stint_.add(std::min(before, std::exchange(overlong_seconds_, 0)));
    return true;
  }
  stint_.add(seconds);
  if (stint_.count() >= stint_calls_) return true;
  if (opening_) return false;
  if (current_ != champion_) {
    return stint_calls_ > 3 && stint_.count() >= 2 && stint_.typical() > drift_ratio * champion_seconds_;
  }
  // Nor may heavy calls that come now and then sit out a stint that was sized for light ones.
  return stint_.count() >= 4 && stint_.sum() > 2 * stint_calls_ * champion_seconds_;
}

void Selector::conclude() {
  if (stint_.count() == 0) return;
  const double seconds = stint_.typical();
  candidate(current_).calls += std::exchange(stint_, {}).count();
  opening_ = false;
  if (current_ == champion_) {
    const bool steady = seconds < drift_ratio * champion_seconds_;
    champion_calls_ = steady ? std::min(2 * champion_calls_, longest_champion_stint) : 0;
    champion_seconds_ = seconds;
  } else if (seconds < winning_ratio * champion_seconds_) {
    candidate(champion_).champion_then = seconds;
    champion_ = current_;
    champion_seconds_ = seconds;
    champion_calls_ = 0;
  }
  Candidate& ran = candidate(current_);
  ran.measured = seconds;
  ran.champion_then = champion_seconds_;
  ran.measured_at = elapsed_;
}

const Candidate& Selector::evidence(const Candidate& candidate) const {
  const Candidate* latest = &candidate;
  if (candidate.measured > 0 || candidate.predicted > 0) return *latest;
  for (const Candidate& other : candidates_) {
    const bool same_forms =
        other.variant == Variant{other.variant.mode, candidate.variant.form, candidate.variant.device_form};
    const bool same_sides = uses_device(other.variant.mode) == uses_device(candidate.variant.mode);
    if (same_forms && same_sides && other.measured > 0 && other.measured_at >= latest->measured_at)
      latest = &other;
  }
  return *latest;
}

double Selector::estimate(const Candidate& candidate) const {
  const bool fresh = candidate.measured > 0 && champion_seconds_ < drift_ratio * candidate.champion_then &&
                     candidate.champion_then < drift_ratio * champion_seconds_;
  if (fresh) return candidate.measured;
  return candidate.predicted > 0 ? candidate.predicted : champion_seconds_;
}

int Selector::trial_calls(const Candidate& candidate) const {
  // A variant's first call warms the caches, and one on its own threads may have loops of its own to tune.
  if (candidate.calls == 0) return candidate.variant.mode == Mode::kokkos ? 3 : 2;
  // Later trials settle closer races. Short calls are noisier, and take dozens to train the branch
  // predictors.
  return static_cast<int>(std::clamp(1e-3 / champion_seconds_, 4.0, 48.0));
}

bool Selector::may_be_misjudged(const Candidate& candidate) const {
  return candidate.predicted - champion_seconds_ < doubtful_loss_seconds && candidate.calls < 4 &&
         !uses_device(candidate.variant.mode);
}

bool Selector::deserves_trial(const Candidate& candidate) const {
  if (candidate.variant == champion_) return false;
  if (candidate.predicted > plausible_ratio * champion_seconds_) {
    return may_be_misjudged(candidate) &&
           2 * (candidate.predicted - champion_seconds_) <= trial_budget * (elapsed_ - candidate.measured_at);
  }
  const Candidate& known = evidence(candidate);
  const double waited = elapsed_ - known.measured_at;
  const double loss = estimate(known) - champion_seconds_;
  // A stale time is no estimate, but one that would win now is reason enough to look again.
  const bool might_win = std::min(estimate(known), known.measured) < 0.95 * champion_seconds_;
  if (known.measured == 0 || (waited > 0 && might_win)) return true;
  // A trial that is clearly lost ends after two calls. A rival that has had few calls may have been unlucky.
  const int calls = estimate(known) > drift_ratio * champion_seconds_ ? 2 : trial_calls(known);
  const double budget = std::max(trial_budget, 0.1 / static_cast<double>(known.calls + 1));
  return calls * std::max(loss, 0.02 * champion_seconds_) <= budget * waited;
}

void Selector::begin_stint(std::span<const Forecast> forecasts) {
  current_ = champion_;
  stint_calls_ = champion_calls_ = std::max(champion_calls_, shortest_champion_stint);
  double best = 0;
  for (const Forecast& forecast : forecasts) {
    Candidate& rival = candidate(forecast.variant);
    rival.predicted = forecast.seconds;
    // A rival of which nothing is known may gain the most, and changes what the others are compared with.
    const double promise = rival.measured == 0 && rival.predicted == 0 ? 0 : estimate(rival);
    if (!deserves_trial(rival) || (current_ != champion_ && promise >= best)) continue;
    best = promise;
    current_ = rival.variant;
    stint_calls_ = trial_calls(rival);
  }
}

void Selector::conclude_search() {
  if (stint_.count() == 0) return;
  // A search repeats one input, so a variant's least time is the one least disturbed.
  Candidate& ran = candidate(current_);
  ran.measured = ran.measured > 0 ? std::min(ran.measured, stint_.typical()) : stint_.typical();
  ran.calls += std::exchange(stint_, {}).count();
  opening_ = false;
  const auto time = [](const Candidate& one) { return one.measured > 0 ? one.measured : HUGE_VAL; };
  const Candidate& best = *std::ranges::min_element(candidates_, {}, time);
  champion_ = best.variant;
  champion_seconds_ = best.measured;
  for (Candidate& other : candidates_) other.champion_then = champion_seconds_;
}

void Selector::begin_search(std::span<const Forecast> forecasts, Variant baseline) {
  current_ = champion_;
  stint_calls_ = 3;
  opening_ = false;
  double least = HUGE_VAL;
  for (const Forecast& forecast : forecasts) {
    Candidate& rival = candidate(forecast.variant);
    rival.predicted = forecast.seconds;
    const double ratio = champion_seconds_ > 0 ? estimate(evidence(rival)) / champion_seconds_ : 1;
    if (rival.variant != baseline && ratio > 4 && !may_be_misjudged(rival)) continue;
    // A rival 10 % behind gets half the champion's calls. An untried one comes first, the likeliest before
    // the rest.
    const double attention =
        rival.calls == 0 ? -1 / ratio : static_cast<double>(rival.calls) * std::pow(std::min(ratio, 1.5), 7);
    if (attention >= least) continue;
    least = attention;
    current_ = rival.variant;
  }
}

void Selector::crown(Variant variant) {
  if (current_ == champion_) current_ = variant;
  champion_ = candidate(variant).variant;
  champion_calls_ = 0;
}

void Selector::adopt_best_forecast(std::span<const Forecast> forecasts) {
  for (const Forecast& forecast : forecasts) candidate(forecast.variant).predicted = forecast.seconds;
  const double predicted = candidate(champion_).predicted;
  double best_ratio = 0.9;
  for (const Forecast& forecast : forecasts) {
    const Candidate& rival = candidate(forecast.variant);
    // Like is compared with like, since a prediction leaves out whatever disturbed a measurement.
    const bool both_ran = rival.measured > 0 && champion_seconds_ > 0;
    const double ratio = both_ran ? estimate(rival) / champion_seconds_ : rival.predicted / predicted;
    if (!(ratio > 0 && ratio < best_ratio)) continue;
    best_ratio = ratio;
    current_ = champion_ = forecast.variant;
  }
}

}  // namespace glinda
