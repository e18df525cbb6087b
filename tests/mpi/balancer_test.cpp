#include <gtest/gtest.h>

#include "tests/core/random_inputs.hpp"
#include "tests/mpi/simulated_ranks.hpp"

namespace glinda::test {
namespace {

using cluster::Balancer;
using cluster::Shares;

CostProfile peak_at(std::int64_t first, std::int64_t count, double height) {
  return CostProfile(
      {{{0, first}, 1e-6}, {{first, first + count}, height * 1e-6}, {{first + count, 100'000}, 1e-6}});
}

void expect_covers(const Shares& shares, std::int64_t elements) {
  std::int64_t end = 0;
  for (const Range& share : shares) {
    EXPECT_EQ(share.begin, end);
    EXPECT_GE(share.size(), 0);
    end = share.end;
  }
  EXPECT_EQ(end, elements);
}

TEST(Shares, AreAsGoodAsTheBestOfAllRanges) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const CostProfile costs = random_profile(random, 3);
    const std::vector speeds{log_uniform(random, 1, 30), log_uniform(random, 1, 30),
                             log_uniform(random, 1, 30)};
    double best = HUGE_VAL;
    for (std::int64_t first = 0; first <= costs.size(); ++first) {
      for (std::int64_t second = first; second <= costs.size(); ++second)
        best = std::min(best, cluster::slowest_seconds({{0, first}, {first, second}, {second, costs.size()}},
                                                       costs, speeds));
    }
    const Shares shares = cluster::best_shares(costs, speeds);
    expect_covers(shares, costs.size());
    EXPECT_LE(cluster::slowest_seconds(shares, costs, speeds), 1.001 * best);
    EXPECT_GE(best, 0.999999 * cluster::least_seconds(costs, speeds));
  }
}

TEST(Shares, LeaveNoRankIdleBesideOneGiantElement) {
  const Shares shares = cluster::best_shares(peak_at(0, 1, 1e6), std::vector<double>(5, 1));
  EXPECT_EQ(shares[0].size(), 1);
  for (const Range& share : std::span(shares).subspan(1)) EXPECT_NEAR(share.size(), 25'000, 200);
}

TEST(Balancer, CoversEveryElementWhateverIsReported) {
  std::mt19937 random(2);
  for (int round = 0; round < 60; ++round) {
    const std::int64_t elements = round < 4 ? round : static_cast<std::int64_t>(log_uniform(random, 1, 4e18));
    Balancer balancer(elements, 1 + round % 7);
    for (int call = 0; call < 10; ++call) {
      std::vector<cluster::Report> reports;
      for (const Range& share : balancer.shares()) {
        reports.push_back({random() % 9 == 0 ? 0 : log_uniform(random, 1e-9, 1e3),
                           random() % 3 == 0 ? CostProfile() : random_profile(random).resized(share.size())});
      }
      EXPECT_TRUE(std::isfinite(balancer.review(reports, 1, {}).best_seconds));
      expect_covers(balancer.shares(), elements);
    }
  }
}

TEST(Balancer, TellsSlowRanksFromCostlyElementsAndFollowsASwap) {
  for (const std::int64_t first : {5'000, 45'000, 70'000}) {
    SimulatedRanks ranks{peak_at(first, 10'000, 20), {1.0 / 3, 1}};
    Balancer balancer(100'000, 2);
    ranks.run(balancer, 5);
    EXPECT_LT(ranks.excess(balancer.shares()), 1.03);
    EXPECT_NEAR(balancer.speeds()[1] / balancer.speeds()[0], 3, 0.5);
    std::swap(ranks.core_speeds[0], ranks.core_speeds[1]);
    ranks.run(balancer, 4);
    EXPECT_LT(ranks.excess(balancer.shares()), 1.03);
  }
}

TEST(Balancer, FollowsAPeakThatMoves) {
  SimulatedRanks ranks{peak_at(10'000, 5'000, 50), {1, 1, 1}};
  Balancer balancer(100'000, 3);
  ranks.run(balancer, 8);
  ranks.costs = peak_at(80'000, 5'000, 50);
  ranks.run(balancer, 6);
  EXPECT_LT(ranks.excess(balancer.shares()), 1.03);
}

TEST(Balancer, ManagesWithoutShapes) {
  SimulatedRanks ranks{.costs = peak_at(30'000, 10'000, 5), .core_speeds = {1, 50}, .has_shapes = false};
  Balancer balancer(100'000, 2);
  ranks.run(balancer, 6);
  EXPECT_LT(ranks.excess(balancer.shares()), 1.05);

  Balancer hinted(100'000, 2, ranks.costs.scaled(1e9));
  ranks.run(hinted, 1);
  EXPECT_LT(ranks.excess(hinted.shares()), 1.01);
}

TEST(Balancer, IgnoresOneSpike) {
  SimulatedRanks ranks{peak_at(0, 10'000, 20), {1, 1}};
  Balancer balancer(100'000, 2);
  ranks.run(balancer, 8);
  const Shares settled = balancer.shares();
  ranks.core_speeds[0] = 0.1;
  ranks.run(balancer, 1);
  ranks.core_speeds[0] = 1;
  ranks.run(balancer, 2);
  EXPECT_EQ(balancer.shares(), settled);
}

TEST(Balancer, MovesOnceWaitingHasCostAsMuchAsTheMove) {
  // Equal shares take 0.1 s, and the best 0.0667 s. They are 16,667 elements away, which take 0.35 s to move.
  SimulatedRanks ranks{CostProfile::flat(100'000, 1e-6), {1, 1}, {0.5, 1}};
  const cluster::MovePrice price{.moving_bytes = 21'000};
  Balancer balancer(100'000, 2);
  EXPECT_NEAR(ranks.run(balancer, 10, price).move_seconds, 0.35, 0.01);
  EXPECT_EQ(balancer.shares()[0].size(), 50'000);
  EXPECT_TRUE(ranks.run(balancer, 1, price).moved);
}

TEST(Balancer, TriesAnIdleRankAgain) {
  SimulatedRanks ranks{CostProfile::flat(20, 1e-3), {1, 1}, {0.01, 1}};
  Balancer balancer(20, 2);
  ranks.run(balancer, 2);
  EXPECT_EQ(balancer.shares()[0].size(), 0);
  ranks.cores[0] = 1;
  ranks.run(balancer, 20);
  EXPECT_EQ(balancer.shares()[0].size(), 10);
}

}  // namespace
}  // namespace glinda::test
