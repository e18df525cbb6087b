// How a pool's tasks and tenants share a device, on made-up times.

#include <gmock/gmock.h>

#include "partitioner/deadlines.hpp"
#include "partitioner/fair_shares.hpp"
#include "partitioner/interference.hpp"
#include "tests/core/random_inputs.hpp"

namespace glinda {
namespace {

/// The mean time of 5,000 tasks of two kinds that take 1 alone, and `beside` together.
double mean_time(Interference& interference, double beside, double noise, std::mt19937& random) {
  double sum = 0;
  for (Interference::Kind task = 0; task < 5000; ++task) {
    const bool together = interference.runs_together(0, 1);
    const double seconds = (together ? beside : 1) * test::log_uniform(random, 1 / noise, noise);
    together ? interference.note_beside(task % 2, 1 - task % 2, seconds)
             : interference.note_alone(task % 2, seconds);
    interference.note_end();
    sum += together ? beside : 1;
  }
  return sum / 5000;
}

TEST(Interference, FindsTheSoonerWayAndFollowsAChange) {
  std::mt19937 random(6);
  for (const double beside : {0.5, 0.9, 1.2, 3.0}) {
    Interference interference(2);
    EXPECT_LT(mean_time(interference, beside, 1.05, random), 1.02 * std::min(beside, 1.0)) << beside;
    mean_time(interference, 1 / beside, 1.05, random);
    EXPECT_LT(mean_time(interference, 1 / beside, 1.05, random), 1.02 * std::min(1 / beside, 1.0)) << beside;
  }
}

TEST(Interference, UnequalTasksAreNotTakenForASlowDown) {
  std::mt19937 random(7);
  Interference interference(2);
  EXPECT_LT(mean_time(interference, 0.8, 10, random), 0.83);
}

TEST(Deadlines, AnotherTaskMayStartOnlyIfTheyStillHold) {
  const std::array urgent{Demand{.due = 10, .seconds = 6}};
  EXPECT_TRUE(keeps_deadlines(urgent, std::array{2.0}, 2, 1));
  EXPECT_FALSE(keeps_deadlines(urgent, std::array{50.0}, 2, 1));
  EXPECT_TRUE(keeps_deadlines(urgent, std::array{50.0}, 8, 1));
  EXPECT_FALSE(keeps_deadlines(urgent, std::array{2.0}, 2, 1.5));
  EXPECT_TRUE(keeps_deadlines(std::array{Demand{1, 6}}, std::array{50.0}, 2, 1)) << "that one is lost anyway";
}

TEST(Deadlines, AdmissionCountsWhatIsDueEarlierAndSeesWhatItDisplaces) {
  const std::array pending{Demand{3, 2}, Demand{8, 4}};
  EXPECT_EQ(admit(pending, {5, 1}).end, 3);
  EXPECT_FALSE(admit(pending, {5, 1}).displaces);
  EXPECT_TRUE(admit(pending, {5, 3}).displaces);
}

TEST(FairShares, NoJobGetsMoreThanARoundAhead) {
  std::mt19937 random(8);
  std::vector<Claimant> jobs(7);
  for (Claimant& job : jobs) job.next_round = test::log_uniform(random, 0.01, 10);
  for (int step = 0; step < 5000; ++step) {
    const std::vector<std::size_t> turns = next_turns(jobs);
    ASSERT_FALSE(turns.empty());
    for (const std::size_t turn : turns) jobs[turn].clock += jobs[turn].next_round;
    const double least = std::ranges::min(jobs, {}, &Claimant::clock).clock;
    for (const Claimant& job : jobs) ASSERT_LE(job.clock - job.next_round, least + 1e-9);
  }
}

}  // namespace
}  // namespace glinda
