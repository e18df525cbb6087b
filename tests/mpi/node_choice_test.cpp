#include "partitioner/cluster/node_choice.hpp"

#include <gtest/gtest.h>

#include "tests/core/random_inputs.hpp"

namespace glinda::test {
namespace {

using cluster::NodeChoice;
using cluster::NodeOffer;

NodeOffer offer_of(int count, double price_per_hour, double cores) {
  return {count, price_per_hour, [cores](const CostProfile& share) {
            return std::max(share.load().work / cores, share.load().longest);
          }};
}

TEST(NodeChoice, GainsNothingPastTheLongestElement) {
  const CostProfile costs({{{0, 1}, 1}, {{1, 8001}, 1e-3}});
  const std::vector<NodeChoice> choices =
      cluster::price_choices(costs, std::vector{offer_of(40, 3600, 1)}, 0, {});
  ASSERT_EQ(choices.size(), 40U);
  for (const NodeChoice& choice : choices) {
    EXPECT_NEAR(choice.seconds, std::max(9.0 / choice.counts[0], 1.0), 0.02 * choice.seconds);
    EXPECT_DOUBLE_EQ(choice.cost, choice.seconds * choice.counts[0]);
  }
}

TEST(NodeChoice, AmongTooManyToPriceStillFindsTheCheapest) {
  std::mt19937 random(3);
  for (int round = 0; round < 6; ++round) {
    const std::array cores{log_uniform(random, 1, 9), log_uniform(random, 1, 9)};
    const std::vector offers{offer_of(40, log_uniform(random, 1, 9), cores[0]),
                             offer_of(30, log_uniform(random, 1, 9), cores[1])};
    const double deadline = 1000 / (log_uniform(random, 0.1, 0.9) * (40 * cores[0] + 30 * cores[1]));
    double least = HUGE_VAL;
    for (int both = 1; both < 41 * 31; ++both) {
      const std::div_t counts = std::div(both, 31);
      const double seconds = 1000 / (counts.quot * cores[0] + counts.rem * cores[1]);
      const double price = counts.quot * offers[0].price_per_hour + counts.rem * offers[1].price_per_hour;
      if (seconds <= deadline) least = std::min(least, seconds * price / 3600);
    }
    const auto choices = cluster::price_choices(CostProfile::flat(1'000'000'000, 1e-6), offers, 0, deadline);
    EXPECT_LE(choices.size(), cluster::most_choices + 1);
    const auto found =
        std::ranges::find_if(choices, [&](const NodeChoice& choice) { return choice.seconds <= deadline; });
    ASSERT_NE(found, choices.end());
    EXPECT_NEAR(found->cost, least, 1e-3 * least);
  }
}

}  // namespace
}  // namespace glinda::test
