#include "partitioner/plan.hpp"

#include <gmock/gmock.h>

#include <functional>
#include <numeric>

#include "partitioner/cost_order.hpp"
#include "partitioner/simulator.hpp"
#include "partitioner/split.hpp"
#include "tests/core/random_inputs.hpp"

namespace glinda {
namespace {

void expect_exact_cover(const Schedule& schedule, std::int64_t size) {
  std::vector<Range> ranges;
  for (const Tickets& queue : schedule.queues()) schedule.ranges_of(queue, ranges);
  std::ranges::sort(ranges, {}, &Range::begin);
  std::int64_t covered = 0;
  for (const Range& range : ranges) {
    ASSERT_EQ(range.begin, covered);
    covered = range.end;
  }
  ASSERT_EQ(covered, size);
}

TEST(Plan, CoversEveryElementOnce) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const CostProfile profile = test::random_profile(random, round % 2 == 0 ? 30 : 1e14);
    Machine machine = test::random_machine(random, 1 + round % 5);
    if (round % 7 == 0) machine.accelerators.back().memory = -1;
    const double share = std::uniform_real_distribution()(random);
    expect_exact_cover(plan_host(profile, machine.threads, Costs::shifting), profile.size());
    for (const SplitRequest request : {SplitRequest{}, {share, false}, {share, true}, {{}, true}}) {
      expect_exact_cover(plan_split(profile, machine, request), profile.size());
    }
  }
}

TEST(Plan, StartsWithTheGiant) {
  const CostProfile profile({{{0, 900}, 1e-6}, {{900, 901}, 9e-4}, {{901, 1000}, 1e-6}});
  EXPECT_EQ(static_cast<Range>(plan_host(profile, 2, Costs::steady).spans().front()), (Range{900, 901}));
}

// Simulated. Each round times the spans of the last plan against the true costs, as a real call would.
TEST(Plan, ComesWithinThreePercentOfTheLowerBoundOnManyThreads) {
  constexpr std::int64_t size = 200'000;
  std::mt19937 random(2);
  const std::vector<std::function<double(std::int64_t)>> workloads{
      [](auto i) { return i >= 50'000 && i < 50'400 ? 1e-3 : 1e-6; },
      [](auto i) { return i == 190'000 ? 4e-3 : 1e-6; },
      [](auto i) { return 1e-10 * static_cast<double>(i); },
      [&](auto) { return 1e-6 * std::pow(1 - std::uniform_real_distribution()(random), -1 / 1.3); },
  };
  for (const auto& cost : workloads) {
    std::vector<Segment> elements;
    elements.reserve(size);
    for (std::int64_t i = 0; i < size; ++i) elements.push_back({{i, i + 1}, cost(i)});
    const CostProfile truth(elements);
    for (const int threads : {64, 256}) {
      Schedule schedule = plan_host(CostProfile::flat(size, 1e-6), threads, Costs::steady);
      for (int round = 0; round < 3; ++round) {
        std::vector<Segment> timed;
        for (const Span& span : schedule.spans())
          timed.push_back({span, truth.load(span).work / static_cast<double>(span.size())});
        const CostProfile learnt =
            interpolate(timed, size).compressed(segment_budget(truth.load().work, threads));
        schedule = plan_host(learnt, threads, Costs::steady);
      }
      EXPECT_LE(simulate_queues(schedule, truth, threads), 1.03 * host_seconds(truth.load(), threads))
          << "workload " << &cost - workloads.data() << " on " << threads;
    }
  }
}

Machine machine_with_gpu() {
  return {.threads = 16, .accelerators = {{.rates = {.throughput = 100, .latency = 30}}}};
}

TEST(Split, GivesThePeakToTheHostAndTheBottomToTheDevice) {
  const CostProfile profile({{{0, 500'000}, 1e-6}, {{500'000, 500'016}, 3e-3}, {{500'016, 1'000'000}, 1e-6}});
  const Machine machine = machine_with_gpu();
  const Split split = best_split(profile, machine);
  for (const Segment& segment : split.devices[0]) EXPECT_EQ(segment.cost, 1e-6);
  EXPECT_LT(split.seconds, simulate(Mode::device, profile, machine) / 5);
  EXPECT_LT(split.seconds, simulate(Mode::balanced, profile, machine) / 5);
}

TEST(Split, StreamingStaysWhereItsDataIs) {
  const CostProfile profile = CostProfile::flat(10'000'000, 1e-9);
  Machine machine = machine_with_gpu();
  const auto fastest = [&] {
    return std::ranges::min(std::array{Mode::balanced, Mode::split, Mode::device}, {},
                            [&](Mode mode) { return simulate(mode, profile, machine); });
  };
  machine.accelerators[0].traffic = {.device_only = 2.4e8, .split_serial = 1.6e8, .split_overlapped = 2.4e8};
  EXPECT_EQ(fastest(), Mode::balanced);
  machine.accelerators[0].traffic = {.host_only = 2.4e8, .split_serial = 4e8};
  EXPECT_EQ(fastest(), Mode::device);
  machine.accelerators[0].traffic = {.device_memory = 2};
  machine.accelerators[0].memory = 1;
  EXPECT_EQ(fastest(), Mode::balanced);
}

TEST(Split, APinnedShareIsOfTheWork) {
  const CostProfile profile({{{0, 100}, 9}, {{100, 1000}, 1}});
  const Split split = pinned_split(profile, machine_with_gpu(), 0.25);
  EXPECT_THAT(split.devices[0], testing::ElementsAre(testing::Property(&Segment::work, 450)));
}

TEST(Split, UnequalAcceleratorsEndTogether) {
  std::mt19937 random(5);
  for (int round = 0; round < 50; ++round) {
    const CostProfile profile(
        {{{0, 4'000'000}, 1e-5}, {{4'000'000, 5'000'000}, test::log_uniform(random, 1e-6, 1e-4)}});
    Machine machine = test::random_machine(random, 2 + round % 7);
    double throughput = 0;
    for (AcceleratorModel& accelerator : machine.accelerators) {
      accelerator = {
          .rates = {.throughput = accelerator.rates.throughput, .latency = accelerator.rates.latency}};
      throughput += accelerator.rates.throughput;
    }
    const double work = profile.load().work;
    EXPECT_NEAR(best_split(profile, machine).seconds * (throughput + machine.threads) / work, 1.01, 0.01);
    EXPECT_NEAR(simulate(Mode::device, profile, machine) * throughput / work, 1.01, 0.01);
  }
}

TEST(Split, AShareOfOneLeavesTheHostNothingWhateverTheRates) {
  const CostProfile profile = CostProfile::flat((std::int64_t{1} << 62) - 1, 1e9);
  const AcceleratorModel hopeless{.rates = {.throughput = 1e-15, .seconds_per_byte = 1e18},
                                  .traffic = {.per_device_element = 1e18}};
  const Machine machine{.accelerators = {hopeless, hopeless}};
  EXPECT_THAT(pinned_split(profile, machine, 1).host, testing::IsEmpty());
  EXPECT_THAT(probing_split(profile, machine, 1).host, testing::IsEmpty());
}

TEST(Split, LeavesOutAnAcceleratorThatIsFullOrSlowToReach) {
  const CostProfile profile = CostProfile::flat(1'000'000, 1e-6);
  Machine machine = machine_with_gpu();
  machine.accelerators.resize(3, machine.accelerators[0]);
  machine.accelerators[0].traffic.split_overlapped = 1e10;
  machine.accelerators[2].traffic.device_memory = 2;
  machine.accelerators[2].memory = 1;
  using testing::IsEmpty;
  EXPECT_THAT(best_split(profile, machine).devices,
              testing::ElementsAre(IsEmpty(), testing::Not(IsEmpty()), IsEmpty()));
}

TEST(CostOrder, IsAPermutationForAnyFloats) {
  std::mt19937 random(3);
  for (const std::size_t size : {1, 17, 1024}) {
    std::vector<float> costs(size);
    for (float& cost : costs) cost = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
    std::vector<std::uint16_t> order(size);
    std::vector<std::uint16_t> all(size);
    std::iota(all.begin(), all.end(), 0);
    sort_by_cost(costs, order.data());
    std::ranges::sort(order);
    EXPECT_EQ(order, all);
  }
}

TEST(CostOrder, ASummaryIsolatesTheCostliestElement) {
  std::vector<float> costs(100, 1);
  costs[40] = 500;
  costs[41] = NAN;
  std::vector<Segment> segments;
  summarize_costs(costs, 1000, segments);
  ASSERT_EQ(segments.size(), 3U);
  EXPECT_EQ(static_cast<Range>(segments[1]), (Range{1040, 1041}));
  EXPECT_EQ(segments[1].cost, 500);
}

}  // namespace
}  // namespace glinda
