#include "benchmarks/split_solver.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "partitioner/cost_order.hpp"
#include "partitioner/plan.hpp"
#include "partitioner/simulator.hpp"
#include "partitioner/split.hpp"
#include "tests/core/random_inputs.hpp"

namespace glinda::bench {
namespace {

/// Tries every number of each segment's elements on the device.
// NOLINTNEXTLINE(misc-no-recursion): one level a segment
double exhaustive(std::span<const Segment> segments, const Load& host, const Load& device,
                  const Machine& machine) {
  if (segments.empty()) return simulate_split(host, device, machine).total();
  const Segment& segment = segments.front();
  const auto plus = [&](Load load, std::int64_t count) {
    const auto elements = static_cast<double>(count);
    return load += {elements, elements * segment.cost, count > 0 ? segment.cost : 0};
  };
  double best = HUGE_VAL;
  for (std::int64_t count = 0; count <= segment.size(); ++count) {
    best = std::min(best, exhaustive(segments.subspan(1), plus(host, segment.size() - count),
                                     plus(device, count), machine));
  }
  return best;
}

/// Anything from 18 single elements to two long segments, with at most 300,000 ways to divide them.
CostProfile small_workload(std::mt19937& random) {
  const double longest = test::log_uniform(random, 1.01, 500);
  const double spread = test::log_uniform(random, 2, 1000);
  std::vector<Segment> segments;
  std::int64_t end = 0;
  for (std::int64_t ways = 1;;) {
    const auto size = static_cast<std::int64_t>(test::log_uniform(random, 1, longest));
    if ((ways *= size + 1) > 300'000) return CostProfile(segments);
    segments.push_back({{end, end + size}, 1e-3 * test::log_uniform(random, 1 / spread, 1)});
    end += size;
  }
}

}  // namespace

void report_solver(Suite& suite) {
  std::mt19937 random(2013);
  double worst_ratio = 0;
  for (int round = 0; round < 1000; ++round) {
    const CostProfile profile = small_workload(random);
    const Machine machine = test::random_machine(random);
    worst_ratio = std::max(
        worst_ratio, best_split(profile, machine).seconds / exhaustive(profile.segments(), {}, {}, machine));
  }

  // From a million heavy-tailed cost hints to a schedule for 64 threads and a GPU.
  std::vector<float> costs(1'000'000);
  for (float& cost : costs)
    cost = 1e-6F / std::pow(1 - std::uniform_real_distribution<float>()(random), 1 / 1.1F);
  const Machine machine{
      .threads = 64,
      .accelerators = {{.rates = {.throughput = 300, .latency = 20}, .traffic = {.per_device_element = 16}}}};
  suite.add("solve-a-million", "glinda", [&] {
    constexpr std::size_t window = 125;
    std::vector<Segment> segments;
    for (std::size_t first = 0; first < costs.size(); first += window) {
      summarize_costs(std::span(costs).subspan(first, window), static_cast<std::int64_t>(first), segments);
    }
    const CostProfile profile(segments);
    benchmark::DoNotOptimize(
        plan_split(profile.compressed(segment_budget(profile.load().work, machine.threads)), machine, {}));
  });
  suite.run();
  fmt::print(
      "The solver, on simulated machines: the worst of 1,000 small workloads, and one of a million "
      "elements\n");
  print_figure("split_vs_exhaustive", worst_ratio);
  print_figure("split_solve_ms", 1e3 * suite.seconds("solve-a-million", "glinda"));
}

}  // namespace glinda::bench
