#include "partitioner/cluster/shares.hpp"

#include <cmath>
#include <numeric>

namespace glinda::cluster {
namespace {

double round_down(double count) { return std::floor(count); }
double round_up(double count) { return std::ceil(count); }

/// The work before each element, as a function that can be inverted.
class WorkCurve {
 public:
  explicit WorkCurve(const CostProfile& costs) : segments_(costs.segments()) {
    for (const Segment& segment : segments_) before_.push_back(before_.back() + segment.work());
  }

  /// A place between two elements.
  struct Cut {
    std::int64_t element = 0;
    double work = 0;
  };

  Cut end() const { return {segments_.back().end, before_.back()}; }

  /// The cut with `work` before it, moved to the edge of an element by `round`.
  Cut at(double work, double (*round)(double)) const {
    if (work <= 0) return {};
    if (work >= before_.back()) return end();
    const auto index = std::ranges::upper_bound(before_, work) - before_.begin() - 1;
    const Segment& segment = segments_[index];
    const auto count =
        std::min(static_cast<std::int64_t>(round((work - before_[index]) / segment.cost)), segment.size());
    return {segment.begin + count, before_[index] + static_cast<double>(count) * segment.cost};
  }

  Cut furthest_end(Cut begin, double work) const {
    const Cut cut = at(begin.work + work, round_down);
    return cut.element > begin.element ? cut : begin;
  }

  Cut earliest_begin(Cut end, double work) const {
    const Cut cut = at(end.work - work, round_up);
    return cut.element < end.element ? cut : end;
  }

 private:
  const std::vector<Segment>& segments_;
  std::vector<double> before_{0};
};

double sum_of(std::span<const double> speeds) { return std::accumulate(speeds.begin(), speeds.end(), 0.0); }

/// Ranks that each take all that they can in the time get as far as any can, so the time can be bisected.
double soonest_end(const WorkCurve& curve, std::span<const double> speeds, double too_soon) {
  const auto suffices = [&](double seconds) {
    WorkCurve::Cut cut;
    for (const double speed : speeds) cut = curve.furthest_end(cut, seconds * speed);
    return cut.element == curve.end().element;
  };
  constexpr double tolerance = 1e-4;
  double margin = tolerance * too_soon;
  for (; !suffices(too_soon + margin); margin *= 4) too_soon += margin;
  while (margin > tolerance * too_soon) {
    margin /= 2;
    if (!suffices(too_soon + margin)) too_soon += margin;
  }
  return too_soon + margin;
}

}  // namespace

Shares equal_shares(std::int64_t elements, int ranks) {
  Shares shares(ranks);
  for (int rank = 0; rank < ranks; ++rank)
    shares[rank] = {stretch(rank, ranks, elements), stretch(rank + 1, ranks, elements)};
  return shares;
}

Shares best_shares(const CostProfile& costs, std::span<const double> speeds) {
  Shares shares(speeds.size());
  if (costs.empty()) return shares;
  const WorkCurve curve(costs);
  const double seconds = soonest_end(curve, speeds, least_seconds(costs, speeds));

  // A rank must get at least this far, or those after it could not finish in time.
  std::vector<WorkCurve::Cut> least_ends(speeds.size(), curve.end());
  for (std::size_t rank = speeds.size() - 1; rank > 0; --rank)
    least_ends[rank - 1] = curve.earliest_begin(least_ends[rank], seconds * speeds[rank]);

  WorkCurve::Cut begin;
  double speed_left = sum_of(speeds);
  for (std::size_t rank = 0; rank < speeds.size(); ++rank) {
    const double fair_work =
        (curve.end().work - begin.work) * speeds[rank] / std::max(speed_left, speeds[rank]);
    speed_left -= speeds[rank];
    const auto place = &WorkCurve::Cut::element;
    const WorkCurve::Cut fair = curve.at(begin.work + fair_work, round_up);
    const WorkCurve::Cut allowed =
        std::ranges::min(fair, curve.furthest_end(begin, seconds * speeds[rank]), {}, place);
    const WorkCurve::Cut end =
        std::ranges::max(std::ranges::max(allowed, least_ends[rank], {}, place), begin, {}, place);
    shares[rank] = {begin.element, end.element};
    begin = end;
  }
  return shares;
}

double slowest_seconds(const Shares& shares, const CostProfile& costs, std::span<const double> speeds) {
  double slowest = 0;
  for (std::size_t rank = 0; rank < shares.size(); ++rank)
    slowest = std::max(slowest, costs.load(shares[rank]).work / speeds[rank]);
  return slowest;
}

double least_seconds(const CostProfile& costs, std::span<const double> speeds) {
  const Load all = costs.load();
  return std::max(all.work / sum_of(speeds), all.longest / std::ranges::max(speeds));
}

CostProfile part_of(const CostProfile& costs, Range share) {
  std::vector<Segment> segments;
  costs.slice(share, segments);
  shift(segments, -share.begin);
  return CostProfile(std::move(segments));
}

void shift(std::span<Segment> segments, std::int64_t elements) {
  for (Segment& segment : segments)
    segment = {{segment.begin + elements, segment.end + elements}, segment.cost};
}

}  // namespace glinda::cluster
