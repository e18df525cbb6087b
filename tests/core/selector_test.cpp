#include "partitioner/selector.hpp"

#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <random>

namespace glinda {
namespace {

/// A loop with three forms, none of which can be predicted.
class Race {
 public:
  std::array<double, 3> seconds{1, 1, 1};
  std::function<double()> noise = [] { return 1; };

  /// Returns the mean time of the calls.
  double run(int calls) {
    double sum = 0;
    for (int call = 0; call < calls; ++call) {
      const double time = seconds.at(selector_.current().form) * noise();
      sum += time;
      if (!selector_.record(time)) continue;
      selector_.conclude();
      selector_.begin_stint(std::array{Forecast{{Mode::balanced, 0}}, Forecast{{Mode::balanced, 1}},
                                       Forecast{{Mode::balanced, 2}}});
    }
    return sum / calls;
  }

  int champion() const { return selector_.champion().form; }

 private:
  Selector selector_;
};

TEST(Selector, SettlesByTheTenthCallAndThenSpendsLittleOnTrials) {
  Race race;
  race.seconds = {3, 5, 1};
  race.run(9);
  EXPECT_EQ(race.run(1), 1);
  EXPECT_LT(race.run(100'000), 1.02);
}

TEST(Selector, SpikesDoNotChangeThePlan) {
  std::mt19937 random(1);
  Race race;
  race.seconds = {1, 1.3, 1.5};
  int spikes = 0;
  race.noise = [&] { return random() % 50 == 0 ? (++spikes, 4) : 1; };
  const double mean = race.run(100'000);
  EXPECT_LT(mean - 3.0 * spikes / 100'000, 1.03);
}

TEST(Selector, RecoversFromABusyCore) {
  Race race;
  race.seconds = {4, 2, 9};
  race.run(200);
  EXPECT_EQ(race.champion(), 1);
  race.seconds = {1, 2, 9};
  race.run(2000);
  EXPECT_EQ(race.champion(), 0);
}

TEST(Selector, NoticesAtOnceThatTheChampionHasTurnedSlow) {
  Race race;
  race.seconds = {1, 2, 3};
  race.run(5000);
  race.seconds = {50, 2, 3};
  race.run(12);
  EXPECT_EQ(race.champion(), 1);
}

TEST(Selector, NeverTriesARivalPredictedToLose) {
  Selector selector;
  const std::array forecasts{Forecast{{Mode::balanced}, 1}, Forecast{{Mode::one_thread}, 8}};
  for (int call = 0; call < 10'000; ++call) {
    ASSERT_EQ(selector.current().mode, Mode::balanced);
    if (!selector.record(1)) continue;
    selector.conclude();
    selector.begin_stint(forecasts);
  }
}

/// Makes short calls, of which a balanced one takes 1 µs, and counts those that ran on one thread.
int calls_on_one_thread(Selector& selector, bool searches, double one_thread_seconds) {
  const std::array forecasts{Forecast{{Mode::balanced}, 3e-6}, Forecast{{Mode::one_thread}, 6e-6}};
  int count = 0;
  for (int call = 0; call < 10'000; ++call) {
    const bool alone = selector.current().mode == Mode::one_thread;
    count += alone ? 1 : 0;
    if (!selector.record(alone ? one_thread_seconds : 1e-6)) continue;
    searches ? selector.conclude_search() : selector.conclude();
    searches ? selector.begin_search(forecasts, {}) : selector.begin_stint(forecasts);
  }
  return count;
}

TEST(Selector, FindsOutThatAShortCallsPredictionWasInflated) {
  for (const bool searches : {false, true}) {
    for (const double one_thread_seconds : {0.2e-6, 6e-6}) {
      Selector selector;
      const int on_one_thread = calls_on_one_thread(selector, searches, one_thread_seconds);
      EXPECT_EQ(selector.champion().mode, one_thread_seconds < 1e-6 ? Mode::one_thread : Mode::balanced);
      EXPECT_TRUE(one_thread_seconds < 1e-6 || on_one_thread <= 6) << on_one_thread;
    }
  }
}

}  // namespace
}  // namespace glinda
