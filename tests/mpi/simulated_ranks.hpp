#pragma once

#include <random>
#include <vector>

#include "partitioner/cluster/balancer.hpp"

namespace glinda::test {

/// Ranks that exist only as numbers. They report as real ones do, and the balancer sees nothing else of them.
struct SimulatedRanks {
  CostProfile costs;
  /// Hidden from the balancer, unlike the cores, which a rank's shape gives away.
  std::vector<double> core_speeds;
  std::vector<double> cores = std::vector<double>(core_speeds.size(), 1);
  /// The standard deviation of a rank's time, as a part of it.
  double noise = 0;
  bool has_shapes = true;
  std::mt19937 random{2018};

  std::vector<double> speeds() const {
    std::vector<double> all = cores;
    for (std::size_t rank = 0; rank < all.size(); ++rank) all[rank] *= core_speeds[rank];
    return all;
  }

  /// The time of a call with these shares, over the lower bound.
  double excess(const cluster::Shares& shares) const {
    return cluster::slowest_seconds(shares, costs, speeds()) / cluster::least_seconds(costs, speeds());
  }

  /// A shape has the 64 even spans that one thread times in a loop that it does not know.
  std::vector<cluster::Report> call(const cluster::Shares& shares, bool wants_shapes = true) {
    std::vector<cluster::Report> reports;
    for (std::size_t rank = 0; const Range& share : shares) {
      const double slowness = (1 + noise * std::normal_distribution()(random)) / core_speeds[rank];
      std::vector<Segment> spans;
      for (const Range& span : cluster::equal_shares(has_shapes && wants_shapes ? share.size() : 0, 64)) {
        const Load load = costs.load({share.begin + span.begin, share.begin + span.end});
        if (span.size() > 0) spans.push_back({span, slowness * load.work / load.elements});
      }
      reports.push_back({slowness * costs.load(share).work / cores[rank++],
                         CostProfile(spans).compressed(cluster::max_report_segments)});
    }
    return reports;
  }

  /// Returns the last review.
  cluster::Review run(cluster::Balancer& balancer, int calls, const cluster::MovePrice& price = {}) {
    for (; calls > 0; --calls) last = balancer.review(call(balancer.shares(), last.wants_shapes), 1, price);
    return last;
  }

  cluster::Review last;
};

}  // namespace glinda::test
