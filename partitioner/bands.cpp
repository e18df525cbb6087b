#include "partitioner/bands.hpp"

#include <algorithm>
#include <cmath>

#include "partitioner/simulator.hpp"

namespace glinda {
namespace {

/// The bands that the accelerators can finish by a given time, each as wide as it can be.
class Bands {
 public:
  Bands(const Ranking& ranking, const Machine& machine, std::int64_t end)
      : ranking_(ranking), machine_(machine), end_(end), bands_(machine.accelerators.size()) {
    for (std::size_t device = 0; device < bands_.size(); ++device) {
      if (machine.accelerators[device].has_room()) order_.push_back(device);
    }
    std::ranges::stable_sort(order_, std::greater{},
                             [&](std::size_t device) { return machine.accelerators[device].rates.latency; });
  }

  /// Returns the first rank that is left over.
  std::int64_t fill(double seconds) {
    std::int64_t begin = 0;
    for (const std::size_t device : order_) {
      const std::int64_t end = first_where(begin, end_, [&](std::int64_t last) {
        return simulate_split({}, ranking_.load({begin, last + 1}), machine_, device).device > seconds;
      });
      bands_[device] = {begin, end};
      begin = end;
    }
    return left_ = begin;
  }

  /// Of the latest fill: the slowest of each side.
  SplitTimes times() const {
    const Load host = ranking_.load({left_, ranking_.size()});
    SplitTimes slowest{.host = host_seconds(host, machine_.threads)};
    for (const std::size_t device : order_) {
      if (bands_[device].size() == 0) continue;
      const SplitTimes pair = simulate_split(host, ranking_.load(bands_[device]), machine_, device);
      slowest = {std::max(slowest.host, pair.host), std::max(slowest.device, pair.device),
                 std::max(slowest.overhead, pair.overhead)};
    }
    return slowest;
  }

  Split split() const {
    std::vector<Ranking::Counts> counts;
    counts.reserve(bands_.size());
    for (const Range band : bands_) counts.push_back(ranking_.counts(band));
    Split split = ranking_.divide(counts);
    split.seconds = times().total();
    return split;
  }

 private:
  const Ranking& ranking_;
  const Machine& machine_;
  std::int64_t end_;
  std::int64_t left_ = 0;
  std::vector<Range> bands_;
  std::vector<std::size_t> order_;
};

}  // namespace

Split split_in_bands(const Ranking& ranking, const Machine& machine, std::int64_t end, bool host_shares) {
  Bands bands(ranking, machine, end);
  double too_soon = 1e-9;
  double enough = 1e100;  // Beyond what any valid record can predict, so that nothing is left over.
  while (enough > 1.001 * too_soon) {
    const double seconds = std::sqrt(too_soon * enough);
    const bool all_dealt = bands.fill(seconds) == end;
    (all_dealt || (host_shares && bands.times().host <= seconds) ? enough : too_soon) = seconds;
  }
  bands.fill(enough);
  return bands.split();
}

}  // namespace glinda
