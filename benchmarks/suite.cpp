#include "benchmarks/suite.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <sstream>

#include "apps/common/stopwatch.hpp"

namespace glinda::bench {
namespace {

class Collector final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      samples[run.run_name.function_name].push_back(run.real_accumulated_time /
                                                    static_cast<double>(run.iterations));
    }
  }

  std::map<std::string, std::vector<double>> samples;
};

}  // namespace

Suite::Suite(int argc, char** argv, int repetitions) {
  std::vector<std::string> flags{argv[0], "--benchmark_enable_random_interleaving=true",
                                 fmt::format("--benchmark_repetitions={}", repetitions)};
  flags.insert(flags.end(), argv + 1, argv + argc);
  std::vector<char*> pointers;
  pointers.reserve(flags.size());
  for (std::string& flag : flags) pointers.push_back(flag.data());
  int count = static_cast<int>(pointers.size());
  benchmark::Initialize(&count, pointers.data());
  if (benchmark::ReportUnrecognizedArguments(count, pointers.data()))
    std::exit(2);  // NOLINT(concurrency-mt-unsafe)
}

std::string Suite::enter(const std::string& workload, const std::string& contender) {
  if (std::ranges::count(workloads_, workload) == 0) workloads_.push_back(workload);
  if (std::ranges::count(contenders_, contender) == 0) contenders_.push_back(contender);
  return workload + "/" + contender;
}

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): Google Benchmark owns what it registers
void Suite::add(const std::string& workload, const std::string& contender, std::function<void()> run,
                int warm_up) {
  const auto body = [run = std::move(run), warm_up](benchmark::State& state) mutable {
    for (; warm_up > 0; --warm_up) run();
    // The previous contender's threads spin for some milliseconds before they sleep.
    for (double spent = 0; spent < 0.008;) spent += seconds_of(run);
    for ([[maybe_unused]] auto iteration : state) run();
  };
  benchmark::RegisterBenchmark(enter(workload, contender).c_str(), body)->UseRealTime()->MinTime(0.02);
}

void Suite::add_self_timed(const std::string& workload, const std::string& contender,
                           std::function<double()> run) {
  const auto body = [run = std::move(run)](benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(run());
  };
  benchmark::RegisterBenchmark(enter(workload, contender).c_str(), body)->UseManualTime()->Iterations(1);
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

void Suite::run() {
  Collector collector;
  std::ostringstream no_match;  // A filter may well leave one batch empty.
  collector.SetErrorStream(&no_match);
  benchmark::RunSpecifiedBenchmarks(&collector);
  benchmark::ClearRegisteredBenchmarks();
  for (const auto& [name, samples] : collector.samples) seconds_[name] = median(samples);
}

double Suite::seconds(const std::string& workload, const std::string& contender) const {
  const auto found = seconds_.find(workload + "/" + contender);
  return found == seconds_.end() ? NAN : found->second;
}

double Suite::best_seconds(const std::string& workload, const std::vector<std::string>& contenders) const {
  double best = NAN;
  for (const std::string& contender : contenders) best = std::fmin(best, seconds(workload, contender));
  return best;
}

void Suite::print_table() const {
  const auto width = [](const std::string& contender) {
    return std::max<std::size_t>(contender.size(), 9) + 1;
  };
  fmt::print("{:<26}", "microseconds");
  for (const std::string& contender : contenders_) fmt::print("{:>{}}", contender, width(contender));
  fmt::print("\n");
  for (const std::string& workload : workloads_) {
    if (std::isnan(best_seconds(workload, contenders_))) continue;
    fmt::print("{:<26}", workload);
    for (const std::string& contender : contenders_) {
      const double time = 1e6 * seconds(workload, contender);
      fmt::print("{:>{}}",
                 std::isnan(time) ? "-"
                                  : fmt::format("{:.{}f}", time,
                                                time < 10     ? 3
                                                : time < 1000 ? 1
                                                              : 0),
                 width(contender));
    }
    fmt::print("\n");
  }
}

void Suite::forget() {
  workloads_.clear();
  contenders_.clear();
}

double seconds_of(const std::function<void()>& run) {
  const apps::Stopwatch stopwatch;
  run();
  return stopwatch.seconds();
}

double geometric_mean(const std::vector<double>& values) {
  double sum = 0;
  double count = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    sum += std::log(value);
    ++count;
  }
  return std::exp(sum / count);
}

double worst(const std::vector<double>& values) {
  double least = NAN;
  for (const double value : values) least = std::fmin(least, value);
  return least;
}

double median(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return NAN;
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

void print_figure(const std::string& name, double value) { fmt::print("figure {} {:.3f}\n", name, value); }

}  // namespace glinda::bench
