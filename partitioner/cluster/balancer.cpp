#include "partitioner/cluster/balancer.hpp"

#include <cmath>
#include <numeric>
#include <utility>

namespace glinda::cluster {
namespace {

/// A smaller gain is within the noise of the measurements.
constexpr double least_gain = 0.01;
/// A rank's time that is off by more is a spike or a change, and no longer noise.
constexpr double surprising_ratio = 1.2;
/// So a new measurement counts for at least a quarter.
constexpr double most_evidence = 3;

double seconds_in(const Report& report) { return std::max(report.seconds, 1e-9); }

/// A shape is known to be right over a 32nd of its share, and finer detail is left to what was learnt before.
std::vector<Timed> timed_parts(const Report& report, Range share) {
  if (share.size() == 0) return {};
  if (report.shape.size() != share.size()) return {{share, seconds_in(report)}};
  const double scale = seconds_in(report) / report.shape.load().work;
  const std::int64_t longest = share.size() / 32 + 1;
  std::vector<Timed> parts;
  for (const Segment& segment : report.shape.segments()) {
    const std::int64_t count = (segment.size() + longest - 1) / longest;
    for (std::int64_t i = 0, begin = share.begin + segment.begin; i < count; ++i) {
      const std::int64_t size = segment.size() / count + (i < segment.size() % count ? 1 : 0);
      parts.push_back({{begin, begin + size}, scale * segment.cost * static_cast<double>(size)});
      begin += size;
    }
  }
  return parts;
}

void append_scaled(const CostProfile& costs, Range range, double factor, std::vector<Segment>& out) {
  const std::size_t first = out.size();
  costs.slice(range, out);
  for (Segment& segment : std::span(out).subspan(first)) segment.cost *= factor;
}

/// Share by share, so that a slow rank's small one keeps as much detail as any.
void append_compressed(std::vector<Segment> share, std::vector<Segment>& out) {
  const std::int64_t first = share.front().begin;
  shift(share, -first);
  share = CostProfile(std::move(share)).compressed(2 * max_report_segments).segments();
  shift(share, first);
  out.insert(out.end(), share.begin(), share.end());
}

}  // namespace

double MovePrice::bytes(const Shares& from, const Shares& to) const {
  double most = 0;
  for (std::size_t rank = 0; rank < from.size(); ++rank) {
    const std::int64_t staying = overlap(from[rank], to[rank]).size();
    const std::int64_t moving = from[rank].size() + to[rank].size() - 2 * staying;
    most = std::max(
        most, static_cast<double>(moving) * moving_bytes + static_cast<double>(staying) * staying_bytes);
  }
  return most;
}

Balancer::Balancer(std::int64_t elements, int ranks, const CostProfile& hint)
    : costs_(hint.empty() ? CostProfile::flat(elements, 1) : hint),
      hinted_(!hint.empty()),
      speeds_(ranks, 1),
      trust_(ranks) {
  shares_ = hinted_ ? best_shares(costs_, speeds_) : equal_shares(elements, ranks);
}

Review Balancer::review(std::span<const Report> reports, std::int64_t calls, const MovePrice& price) {
  if (costs_.empty()) return {.wants_shapes = false};
  std::vector<std::vector<Timed>> timed(shares_.size());
  for (std::size_t rank = 0; rank < shares_.size(); ++rank)
    timed[rank] = timed_parts(reports[rank], shares_[rank]);
  if (reviewed_.empty()) guess_speeds(reports);
  const bool doubts = doubt_surprises(reports, timed);
  if (!reviewed_.empty() && reviewed_ != shares_) {
    for (std::size_t rank = 0; rank < shares_.size(); ++rank) {
      if (reports[rank].shape.empty() && !timed[rank].empty())
        timed[rank] = apportion(timed[rank].front(), reviewed_[rank], costs_, speeds_[rank]);
    }
    correct_units(timed);
  }
  learn(reports, timed);
  encourage_idle_ranks();
  reviewed_ = shares_;

  const Shares best = best_shares(costs_, speeds_);
  Review review{.seconds = slowest_seconds(shares_, costs_, speeds_),
                .best_seconds = slowest_seconds(best, costs_, speeds_),
                .move_seconds = price.bytes(shares_, best) * price.seconds_per_byte};
  const double gain = review.seconds - review.best_seconds;
  const bool gains = gain > least_gain * review.seconds;
  // How many calls are to come is unknown. Moving once waiting has cost as much as the move is never more
  // than twice as costly as the best choice in hindsight.
  lost_seconds_ = gains ? lost_seconds_ + gain * static_cast<double>(calls) : 0;
  review.moved = gains && lost_seconds_ >= review.move_seconds;
  if (review.moved) move_to(best);
  calm_reviews_ = review.moved || doubts ? 0 : calm_reviews_ + 1;
  review.wants_shapes = calm_reviews_ < 2 || calm_reviews_ % 16 == 0;
  return review;
}

/// A shape's work over the time is the number of cores that the rank is worth, its accelerators included.
/// At first all cores are taken to be alike, and ranks without a shape to have had average elements.
void Balancer::guess_speeds(std::span<const Report> reports) {
  double measured = 0;
  double guessed = 0;
  for (std::size_t rank = 0; rank < shares_.size(); ++rank) {
    if (reports[rank].shape.empty()) continue;
    measured += reports[rank].shape.load().work;
    guessed += costs_.load(shares_[rank]).work;
  }
  const bool has_shapes = guessed > 0;
  if (has_shapes) costs_ = costs_.scaled(measured / guessed);
  for (std::size_t rank = 0; rank < shares_.size(); ++rank) {
    const Report& report = reports[rank];
    if (shares_[rank].size() == 0 || !(has_shapes || hinted_)) continue;
    speeds_[rank] =
        (report.shape.empty() ? costs_.load(shares_[rank]) : report.shape.load()).work / seconds_in(report);
  }
}

bool Balancer::doubt_surprises(std::span<const Report> reports, std::span<std::vector<Timed>> timed) {
  bool any = false;
  for (std::size_t rank = 0; rank < shares_.size(); ++rank) {
    if (timed[rank].empty()) continue;
    const double ratio = seconds_in(reports[rank]) * speeds_[rank] / costs_.load(shares_[rank]).work;
    const bool surprises = std::max(ratio, 1 / ratio) > surprising_ratio;
    Trust& trust = trust_[rank];
    trust.doubted = surprises && !trust.doubted && trust.evidence >= 1;
    if (trust.doubted) timed[rank].clear();
    if (surprises && !trust.doubted) trust.evidence = 0;
    any = any || trust.doubted;
  }
  return any;
}

void Balancer::correct_units(std::span<const std::vector<Timed>> timed) {
  const std::vector<double> corrections = cost_corrections(reviewed_, costs_, timed);
  std::vector<Segment> corrected;
  for (std::size_t rank = 0; rank < shares_.size(); ++rank) {
    append_scaled(costs_, reviewed_[rank], corrections[rank], corrected);
    speeds_[rank] *= corrections[rank];
  }
  costs_ = CostProfile(std::move(corrected));
}

void Balancer::learn(std::span<const Report> reports, std::span<const std::vector<Timed>> timed) {
  const bool first = reviewed_.empty();
  std::vector<Segment> learnt;
  for (std::size_t rank = 0; rank < shares_.size(); ++rank) {
    if (timed[rank].empty()) {
      costs_.slice(shares_[rank], learnt);
      continue;
    }
    // Without a shape, a new time for new elements is put down to them, and for the same ones to the rank.
    const bool shows_speed =
        first ? hinted_ : !reports[rank].shape.empty() || reviewed_[rank] == shares_[rank];
    const double speed = shows_speed ? speed_on(timed[rank], costs_, speeds_[rank]) : speeds_[rank];
    double& evidence = trust_[rank].evidence;
    const double weight = 1 / (evidence + 1);
    speeds_[rank] = 1 / std::lerp(1 / speeds_[rank], 1 / speed, weight);
    std::vector<Segment> share;
    for (const Timed& part : timed[rank])
      append_scaled(costs_, part, std::lerp(1.0, part.seconds * speed / costs_.load(part).work, weight),
                    share);
    append_compressed(std::move(share), learnt);
    // A first call is slowed by all that it touches first.
    evidence = first ? 0 : std::min(evidence + 1, most_evidence);
  }
  costs_ = CostProfile(std::move(learnt));
}

/// A rank without elements is never measured, and would otherwise be thought slow for ever.
void Balancer::encourage_idle_ranks() {
  const double mean =
      std::accumulate(speeds_.begin(), speeds_.end(), 0.0) / static_cast<double>(speeds_.size());
  for (std::size_t rank = 0; rank < shares_.size(); ++rank) {
    if (shares_[rank].size() == 0) speeds_[rank] = std::min(1.25 * speeds_[rank], mean);
  }
}

void Balancer::move_to(const Shares& shares) {
  for (std::size_t rank = 0; rank < shares_.size(); ++rank) {
    const double most = std::max(costs_.load(shares_[rank]).work, costs_.load(shares[rank]).work);
    const double kept = most > 0 ? costs_.load(overlap(shares_[rank], shares[rank])).work / most : 0;
    trust_[rank].evidence *= std::pow(kept, 4);
  }
  shares_ = shares;
  lost_seconds_ = 0;
}

}  // namespace glinda::cluster
