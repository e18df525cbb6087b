#include <gmock/gmock.h>

#include "profiler/device_profile.hpp"
#include "profiler/shape.hpp"
#include "profiler/timings.hpp"
#include "tests/core/random_inputs.hpp"

namespace glinda {
namespace {

template <class Cost>
CostProfile profile_of(std::int64_t size, const Cost& cost) {
  std::vector<Segment> segments;
  segments.reserve(size);
  for (std::int64_t i = 0; i < size; ++i) segments.push_back({{i, i + 1}, cost(i)});
  return CostProfile(segments);
}

TEST(CostProfile, CompressionKeepsTheWorkAndThePeak) {
  std::mt19937 random(1);
  const CostProfile fine =
      profile_of(10'000, [&](auto i) { return i == 7777 ? 1.0 : test::log_uniform(random, 1e-4, 2e-4); });
  const CostProfile coarse = fine.compressed(16);
  EXPECT_LE(coarse.segments().size(), 16U);
  EXPECT_NEAR(coarse.load().work, fine.load().work, 1e-9);
  EXPECT_EQ(coarse.load({7777, 7778}).work, 1.0);
}

TEST(CostProfile, AFlatLoopNeedsOneSegment) {
  EXPECT_EQ(profile_of(1000, [](auto) { return 1e-6; }).compressed(256).segments().size(), 1U);
}

TEST(CostProfile, EveryOperationKeepsItWhole) {
  std::mt19937 random(2);
  for (int round = 0; round < 200; ++round) {
    const CostProfile profile = test::random_profile(random);
    const auto size = static_cast<std::int64_t>(test::log_uniform(random, 1, 1e15));
    const std::int64_t half = profile.size() / 2;
    for (const auto& [derived, expected_size] : {std::pair(profile.resized(size), size),
                                                 {profile.compressed(1 + random() % 8), profile.size()},
                                                 {profile.updated({{{half / 2, half}, NAN}}), profile.size()},
                                                 {interpolate({{{0, 1}, 1}}, size), size}}) {
      std::int64_t covered = 0;
      for (const Segment& segment : derived.segments()) {
        ASSERT_EQ(segment.begin, covered);
        ASSERT_GT(segment.size(), 0);
        ASSERT_GT(segment.cost, 0);
        covered = segment.end;
      }
      ASSERT_EQ(covered, expected_size);
    }
  }
}

TEST(CostProfile, DistanceIsTheShareOfWorkThatMoved) {
  const CostProfile left({{{0, 10}, 9}, {{10, 20}, 1}});
  EXPECT_NEAR(left.distance(left.scaled(3).resized(40)), 0, 1e-12);
  EXPECT_NEAR(left.distance(CostProfile({{{0, 10}, 1}, {{10, 20}, 9}})), 0.8, 1e-12);
}

TEST(Shape, TellsTheFourApart) {
  std::mt19937 random(3);
  const auto shape_of = [](const auto& cost) {
    return name(classify(profile_of(5000, cost).compressed(256)));
  };
  EXPECT_EQ(shape_of([&](auto) { return test::log_uniform(random, 0.9, 1.1); }), "flat");
  EXPECT_EQ(shape_of([](auto i) { return 5000.0 - i; }), "ramp");
  EXPECT_EQ(shape_of([](auto i) { return i > 4950 ? 100.0 : 1.0; }), "peak");
  EXPECT_EQ(shape_of([&](auto) { return random() % 100 == 0 ? 100.0 : 1.0; }), "heavy tail");
}

double typical_of(std::initializer_list<double> seconds) {
  Timings timings;
  for (const double one : seconds) timings.add(one);
  return timings.typical();
}

TEST(Timings, IgnoreSpikesButNotARecurringHeavyInput) {
  EXPECT_EQ(typical_of({9, 2}), 2);
  EXPECT_EQ(typical_of({1, 1, 500, 1, 1, 900, 1, 1}), 1);
  EXPECT_GT(typical_of({1, 1, 100, 1, 1, 100, 1, 1, 100, 1, 1, 100}), 20);
}

TEST(DeviceProfile, AFitFindsTheRatesDespiteASpike) {
  std::mt19937 random(4);
  const DeviceProfile truth{.launch_seconds = 8e-6, .throughput = 40, .latency = 12};
  DeviceProfile fitted{.launch_seconds = 2e-5, .throughput = 200, .latency = 1};
  std::vector<KernelTiming> timings;
  for (int kernel = 0; kernel < 16; ++kernel) {
    const Load load{1000, test::log_uniform(random, 1e-3, 1e-2), test::log_uniform(random, 1e-6, 2e-5)};
    timings.push_back({load, truth.kernel_seconds(load) * (kernel == 5 ? 3 : 1)});
    fitted = fit(fitted, timings);
  }
  EXPECT_NEAR(fitted.throughput / truth.throughput, 1, 0.15);
  EXPECT_NEAR(fitted.latency / truth.latency, 1, 0.15);
}

}  // namespace
}  // namespace glinda
