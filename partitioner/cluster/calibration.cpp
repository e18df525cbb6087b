#include "partitioner/cluster/calibration.hpp"

#include <cmath>

namespace glinda::cluster {
namespace {

/// The elements that one rank had earlier, and that one rank, perhaps the same, has now timed.
struct Handover {
  std::size_t from = 0;
  std::size_t to = 0;
  double work = 0;
  double seconds = 0;
  double weight = 0;
};

std::vector<Handover> handovers_of(const Shares& earlier, const CostProfile& costs,
                                   std::span<const std::vector<Timed>> timed_by_rank) {
  std::vector<Handover> handovers;
  std::size_t from = 0;
  for (std::size_t to = 0; to < timed_by_rank.size(); ++to) {
    for (const Timed& timed : timed_by_rank[to]) {
      const double whole = costs.load(timed).work;
      for (Range rest = timed; rest.size() > 0; rest.begin = earlier[from].end) {
        while (earlier[from].end <= rest.begin) ++from;
        if (handovers.empty() || handovers.back().from != from || handovers.back().to != to)
          handovers.push_back({from, to});
        const double work = rest.end <= earlier[from].end && rest.begin == timed.begin
                                ? whole
                                : costs.load(overlap(rest, earlier[from])).work;
        handovers.back().work += work;
        handovers.back().seconds += timed.seconds * work / whole;
      }
    }
  }
  return handovers;
}

/// A handover is as reliable as it is a large part of both ranks' work.
void weigh(std::vector<Handover>& handovers, std::size_t ranks) {
  std::vector<double> work(ranks);
  std::vector<double> seconds(ranks);
  for (const Handover& handover : handovers) {
    work[handover.from] += handover.work;
    seconds[handover.to] += handover.seconds;
  }
  for (Handover& handover : handovers) {
    const double part =
        std::min(handover.work / work[handover.from], handover.seconds / seconds[handover.to]);
    handover.weight = part * part;
  }
}

}  // namespace

double speed_on(std::span<const Timed> timed, const CostProfile& costs, double believed) {
  double all_seconds = 0;
  for (const Timed& part : timed) all_seconds += part.seconds;
  const double all_work = costs.load({timed.front().begin, timed.back().end}).work;
  double slowest = HUGE_VAL;
  double fastest = 0;
  double seconds = 0;
  double work = 0;
  for (const Timed& part : timed) {
    seconds += part.seconds;
    work += costs.load(part).work;
    // A small rest is left out, because a short time says little of a rank that shares its core.
    if ((seconds / all_seconds + work / all_work) / 2 < 0.22) continue;
    slowest = std::min(slowest, work / seconds);
    fastest = std::max(fastest, work / seconds);
    seconds = work = 0;
  }
  // Quarters that agree to within noise are one measurement.
  return fastest < 1.3 * slowest ? all_work / all_seconds : std::clamp(believed, slowest, fastest);
}

std::vector<Timed> apportion(const Timed& share, Range earlier, const CostProfile& costs, double speed) {
  std::vector<Segment> kept;
  costs.slice(overlap(share, earlier), kept);
  if (kept.empty()) return {share};
  // Nothing says how the work of a segment that is now cut was spread within it.
  const Range known{share.begin > earlier.begin ? kept.front().end : kept.front().begin,
                    share.end < earlier.end ? kept.back().begin : kept.back().end};
  if (known.size() <= 0) return {share};
  std::vector<Timed> parts{{{share.begin, known.begin}}, {known}, {{known.end, share.end}}};
  std::erase_if(parts, [](const Timed& part) { return part.size() == 0; });
  constexpr double noise = 0.03;
  const auto variance = [&](const Timed& part) {
    return std::pow(part.seconds * (part == known ? noise : 1), 2);
  };
  double excess = share.seconds;
  double all_variance = 0;
  for (Timed& part : parts) {
    excess -= part.seconds = costs.load(part).work / speed;
    all_variance += variance(part);
  }
  double sum = 0;
  for (Timed& part : parts)
    sum += part.seconds = std::max(part.seconds + excess * variance(part) / all_variance, part.seconds / 50);
  for (Timed& part : parts) part.seconds *= share.seconds / sum;
  return parts;
}

// In logarithms, each handover says that work / seconds = the taker's speed - the giver's correction. This is
// the weighted least-squares solution, drawn toward no correction, so that noise cannot add up along the
// ranks.
std::vector<double> cost_corrections(const Shares& earlier, const CostProfile& costs,
                                     std::span<const std::vector<Timed>> timed_by_rank) {
  constexpr double weight_of_no_correction = 0.002;
  constexpr int sweeps = 64;
  const std::size_t ranks = earlier.size();
  std::vector<Handover> handovers = handovers_of(earlier, costs, timed_by_rank);
  weigh(handovers, ranks);

  std::vector<double> rates;
  std::vector<double> taken(ranks);
  std::vector<double> given(ranks, weight_of_no_correction);
  for (const Handover& handover : handovers) {
    rates.push_back(std::log(handover.work / handover.seconds));
    taken[handover.to] += handover.weight;
    given[handover.from] += handover.weight;
  }
  std::vector<double> speeds;
  std::vector<double> corrections(ranks);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    speeds.assign(ranks, 0);
    for (std::size_t i = 0; const Handover& handover : handovers)
      speeds[handover.to] += handover.weight / taken[handover.to] * (rates[i++] + corrections[handover.from]);
    corrections.assign(ranks, 0);
    for (std::size_t i = 0; const Handover& handover : handovers)
      corrections[handover.from] +=
          handover.weight / given[handover.from] * (speeds[handover.to] - rates[i++]);
  }
  // A larger one more likely comes from a peak that was not where the costs had it.
  for (double& correction : corrections) correction = std::clamp(std::exp(correction), 0.5, 2.0);
  return corrections;
}

}  // namespace glinda::cluster
