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
    EXPECT_LT(mean_time(interference, beside, 1.05, random), 1.03 * std::min(beside, 1.0)) << beside;
    for (int wait = 0; wait < 6; ++wait) mean_time(interference, 1 / beside, 1.05, random);
    EXPECT_LT(mean_time(interference, 1 / beside, 1.05, random), 1.03 * std::min(1 / beside, 1.0)) << beside;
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

TEST(FairShares, LendingTurnsBringsTargetsForwardAndDelaysNone) {
  std::mt19937 random(9);
  const auto arrivals = [](std::vector<Claimant> jobs, bool lending) {
    std::vector<double> left(jobs.size());
    std::ranges::transform(jobs, left.begin(), &Claimant::rounds_to_target);
    std::vector<double> times(jobs.size());
    for (double time = 0; std::ranges::max(left) > 0;) {
      for (std::size_t job = 0; job < jobs.size(); ++job)
        jobs[job].rounds_to_target = lending ? std::max(left[job], 0.0) : 0;
      for (const std::size_t turn : next_turns(jobs)) {
        jobs[turn].clock += jobs[turn].next_round;
        ++time;
        if (--left[turn] == 0) times[turn] = time;
      }
    }
    return times;
  };
  std::vector<Claimant> jobs(6);
  for (Claimant& job : jobs) job = {0, 1, std::ceil(test::log_uniform(random, 5, 200))};
  const std::vector<double> plain = arrivals(jobs, false);
  const std::vector<double> lent = arrivals(jobs, true);
  for (std::size_t job = 0; job < jobs.size(); ++job) EXPECT_LE(lent[job], plain[job] + 6) << job;
  EXPECT_LT(std::ranges::min(lent), 0.5 * std::ranges::min(plain));
}

TEST(FairShares, ForecastsFollowAPowerLaw) {
  EXPECT_NEAR(rounds_to_reach(0.1, 1, 0.5, 4), 96, 1);
  EXPECT_EQ(rounds_to_reach(0.1, 1, 2, 4), 0) << "it is getting worse";
  EXPECT_EQ(rounds_to_reach(0.1, 1, 1, 1), 0);
}

}  // namespace
}  // namespace glinda
