#include "partitioner/cluster/node_choice.hpp"

#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "partitioner/cluster/shares.hpp"

namespace glinda::cluster {
namespace {

using Counts = std::vector<int>;

/// 0, and `steps` counts from 1 to `most` in about equal ratios. With one step, that is `most`.
Counts ladder(int most, int steps) {
  Counts counts{0};
  for (int left = steps; left > 0; --left) {
    const double last = std::max(counts.back(), 1);
    const double even = counts.size() == 1 && left > 1 ? 1 : last * std::pow(most / last, 1.0 / left);
    counts.push_back(std::clamp(static_cast<int>(std::lround(even)), counts.back() + 1, most - left + 1));
  }
  return counts;
}

std::set<Counts> spread_counts(std::span<const NodeOffer> offers) {
  Counts steps;
  for (const NodeOffer& offer : offers) steps.push_back(std::min<int>(offer.count, most_choices));
  const auto times_options = [](double product, int count) { return product * (count + 1); };
  while (std::accumulate(steps.begin(), steps.end(), 1.0, times_options) > most_choices + 1)
    --*std::ranges::max_element(steps);

  std::set<Counts> choices{{}};
  for (std::size_t kind = 0; kind < offers.size(); ++kind) {
    for (Counts counts : std::exchange(choices, {})) {
      counts.push_back(0);
      for (const int count : ladder(offers[kind].count, steps[kind])) {
        counts.back() = count;
        choices.insert(counts);
      }
    }
  }
  choices.erase(Counts(offers.size(), 0));
  return choices;
}

class Pricer {
 public:
  Pricer(const CostProfile& costs, std::span<const NodeOffer> offers, double latency_seconds)
      : costs_(costs.compressed(256)), offers_(offers), latency_seconds_(latency_seconds) {
    for (const NodeOffer& offer : offers) speeds_.push_back(costs_.load().work / offer.seconds(costs_));
  }

  NodeChoice price(const Counts& counts) {
    std::vector<std::size_t> kinds;
    double price_per_hour = 0;
    for (std::size_t kind = 0; kind < counts.size(); ++kind) {
      kinds.insert(kinds.end(), counts[kind], kind);
      price_per_hour += counts[kind] * offers_[kind].price_per_hour;
    }
    const double seconds =
        balanced_seconds(kinds) + latency_seconds_ * static_cast<double>(std::bit_width(kinds.size() - 1));
    return {counts, seconds, seconds * price_per_hour / 3600};
  }

  /// Were a loop to scale perfectly, its cost would be least with the fewest nodes that meet the deadline,
  /// taken in order of their price for their speed. This is that choice, or all nodes.
  Counts thriftiest(double deadline_seconds) {
    std::vector<std::size_t> order;
    for (std::size_t kind = 0; kind < offers_.size(); ++kind)
      order.insert(order.end(), offers_[kind].count, kind);
    std::ranges::stable_sort(order, {},
                             [&](std::size_t kind) { return offers_[kind].price_per_hour / speeds_[kind]; });
    const auto first = [&](std::size_t nodes) {
      Counts counts(offers_.size());
      for (const std::size_t kind : std::span(order).first(nodes)) ++counts[kind];
      return counts;
    };
    std::size_t enough = order.size();
    for (std::size_t too_few = 0; enough - too_few > 1;) {
      const std::size_t middle = std::midpoint(too_few, enough);
      (price(first(middle)).seconds <= deadline_seconds ? enough : too_few) = middle;
    }
    return first(enough);
  }

 private:
  /// As in a real run, the shares are mended by each node's time for its own: a GPU is slow on a peak.
  double balanced_seconds(std::span<const std::size_t> kinds) {
    constexpr int rounds = 4;
    std::vector<double> speeds(kinds.size());
    std::ranges::transform(kinds, speeds.begin(), [&](std::size_t kind) { return speeds_[kind]; });
    double best = HUGE_VAL;
    for (int round = 0; round < rounds; ++round) {
      const Shares shares = best_shares(costs_, speeds);
      const double planned = slowest_seconds(shares, costs_, speeds);
      double slowest = 0;
      for (std::size_t node = 0; node < kinds.size(); ++node) {
        if (shares[node].size() == 0) continue;
        const Load load = costs_.load(shares[node]);
        const double seconds = share_seconds(kinds[node], shares[node], load);
        slowest = std::max(slowest, seconds);
        speeds[node] = load.work / seconds;
      }
      best = std::min(best, slowest);
      if (slowest < 1.01 * planned) break;
    }
    return best;
  }

  /// Simulating a node is slow, so shares whose loads are within about 1 % are taken to run at one speed.
  double share_seconds(std::size_t kind, Range share, const Load& load) {
    const auto grade = [](double value) { return std::lround(100 * std::log(value)); };
    double& speed = known_speeds_[{kind, grade(load.work), grade(load.elements), grade(load.longest)}];
    if (speed == 0) speed = load.work / offers_[kind].seconds(part_of(costs_, share));
    return load.work / speed;
  }

  CostProfile costs_;
  std::span<const NodeOffer> offers_;
  double latency_seconds_;
  /// Of each kind, on the whole loop.
  std::vector<double> speeds_;
  std::map<std::tuple<std::size_t, long, long, long>, double> known_speeds_;
};

}  // namespace

std::vector<NodeChoice> price_choices(const CostProfile& costs, std::span<const NodeOffer> offers,
                                      double latency_seconds, std::optional<double> deadline_seconds) {
  Pricer pricer(costs, offers, latency_seconds);
  std::set<Counts> all = spread_counts(offers);
  if (deadline_seconds) all.insert(pricer.thriftiest(*deadline_seconds));
  std::vector<NodeChoice> choices(all.size());
  std::ranges::transform(all, choices.begin(), [&](const Counts& counts) { return pricer.price(counts); });
  std::ranges::stable_sort(choices, {},
                           [](const NodeChoice& choice) { return std::pair(choice.cost, choice.seconds); });
  return choices;
}

}  // namespace glinda::cluster
