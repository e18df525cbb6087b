#include "benchmarks/cluster/many_ranks.hpp"

#include <fmt/format.h>

#include <cmath>

#include "tests/mpi/simulated_ranks.hpp"

namespace glinda::bench {
namespace {

constexpr int rank_count = 4096;
constexpr std::int64_t element_count = 1'000'000'000;
constexpr int call_count = 16;

/// A peak 40 times as high as a rippled floor, in finer detail than the ranks report.
CostProfile rippled_peak() {
  constexpr std::int64_t step = 5000;
  std::vector<Segment> segments;
  for (std::int64_t begin = 0; begin < element_count; begin += step) {
    const double x = static_cast<double>(begin) / element_count;
    const double peak = 40 * std::exp(-std::pow((x - 0.3) / 0.02, 2));
    segments.push_back(
        {{begin, begin + step}, 1e-6 * (1 + peak + 0.5 * std::sin(900 * x) * std::sin(77 * x))});
  }
  return CostProfile(std::move(segments));
}

/// An old node, a new one, and one with GPUs: 1 to 6.7 to 58 in throughput.
test::SimulatedRanks three_kinds(bool in_turn) {
  constexpr std::array core_speeds{0.6, 1.0, 1.4};
  constexpr std::array cores{16.0, 64.0, 400.0};
  test::SimulatedRanks ranks{rippled_peak(), std::vector<double>(rank_count)};
  for (int rank = 0; rank < rank_count; ++rank) {
    const int kind = in_turn ? rank % 3 : rank * 3 / rank_count;
    ranks.core_speeds[rank] = core_speeds.at(kind);
    ranks.cores[rank] = cores.at(kind);
  }
  return ranks;
}

struct Outcome {
  std::string name;
  std::vector<double> excesses;
  std::size_t most_segments = 0;
};

/// From equal shares, with nothing known. The review that is timed is the second, which has the most to do.
Outcome balance(Suite& suite, bool in_turn) {
  Outcome outcome{in_turn ? "4096-kinds-in-turn" : "4096-kinds-in-blocks"};
  test::SimulatedRanks ranks = three_kinds(in_turn);
  cluster::Balancer balancer(element_count, rank_count);
  for (int call = 0; call < call_count; ++call) {
    outcome.excesses.push_back(ranks.excess(balancer.shares()));
    if (call == 1) {
      suite.add_self_timed(outcome.name, "planning", [balancer, reports = ranks.call(balancer.shares())] {
        cluster::Balancer copy = balancer;
        return seconds_of([&] { copy.review(reports, 1, {}); });
      });
    }
    ranks.run(balancer, 1);
    outcome.most_segments = std::max(outcome.most_segments, balancer.costs().segments().size());
  }
  return outcome;
}

}  // namespace

void report_many_ranks(Suite& suite) {
  const std::array outcomes{balance(suite, true), balance(suite, false)};
  suite.run();
  suite.print_table();
  fmt::print(
      "\nSimulated: 4,096 ranks of three kinds and 10^9 elements. Each call's time over the lower bound:\n");
  double seconds = NAN;
  double excess = 0;
  std::ptrdiff_t calls = 0;
  for (const Outcome& outcome : outcomes) {
    fmt::print("{:<22}{:.2f}, with at most {} segments held\n", outcome.name,
               fmt::join(outcome.excesses, " "), outcome.most_segments);
    seconds = std::fmax(seconds, suite.seconds(outcome.name, "planning"));
    excess = std::max(excess, outcome.excesses.back());
    calls = std::max(
        calls, outcome.excesses.rend() - std::find_if(outcome.excesses.rbegin(), outcome.excesses.rend(),
                                                      [](double ratio) { return ratio > 1.03; }));
  }
  print_figure("cluster_simulated_plan_ms", 1e3 * seconds);
  print_figure("cluster_simulated_vs_lower_bound", excess);
  print_figure("cluster_simulated_calls_to_settle", static_cast<double>(calls));
}

}  // namespace glinda::bench
