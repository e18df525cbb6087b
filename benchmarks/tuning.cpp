// What the tuning database and offline tuning are worth, across real processes.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <sstream>

#include "benchmarks/suite.hpp"
#include "tests/support.hpp"
#include "tuning-db/database.hpp"
#include "tuning-db/format.hpp"

namespace glinda::bench {
namespace {

using test::TemporaryFolder;

std::string output_of(const TemporaryFolder& folder, const std::string& command) {
  const test::Finished run = test::run_in(folder, command);
  if (run.status != 0) throw std::runtime_error(command + " failed: " + run.err);
  return run.out;
}

std::vector<double> call_times(const TemporaryFolder& folder, const std::string& settings,
                               const std::string& workload, int calls) {
  std::istringstream out(
      output_of(folder, fmt::format("{} bench-tuning-child {} {}", settings, workload, calls)));
  return {std::istream_iterator<double>(out), {}};
}

/// A new process's first call against its own later ones, both with the stored plan.
double warm_first_call(Suite& suite, const std::string& workload) {
  const TemporaryFolder folder;
  call_times(folder, "", workload, 12);
  suite.add_self_timed(workload, "first-call", [&] { return call_times(folder, "", workload, 1).front(); });
  suite.add_self_timed(workload, "tuned", [&] { return median(call_times(folder, "", workload, 7)); });
  suite.run();
  return suite.seconds(workload, "tuned") / suite.seconds(workload, "first-call");
}

/// The exhaustive search runs the program five times in each variant, and takes the best median.
double offline_vs_exhaustive(Suite& suite, const std::string& workload,
                             const std::vector<std::string>& forms) {
  constexpr int calls = 9;
  const TemporaryFolder folder;
  const auto time_of = [&](const std::string& settings) {
    return median(call_times(folder, settings, workload, calls));
  };
  std::vector<std::pair<double, std::string>> ranking;
  const double exhaustive_seconds = seconds_of([&] {
    for (const char* mode : {"balanced", "blocks", "one-thread"}) {
      for (const std::string& form : forms) {
        const std::string pin = fmt::format("GLINDA_VARIANT={},{}", mode, form);
        std::vector<double> times(5);
        std::ranges::generate(times, [&] { return time_of(pin); });
        ranking.emplace_back(median(times), pin);
      }
    }
  });
  output_of(folder, fmt::format("glinda-tune run --budget {:f}s -- bench-tuning-child {} {}",
                                exhaustive_seconds / 10, workload, calls));
  const std::string best = std::ranges::min(ranking).second;
  const std::string name = workload + "-search";
  // Both may use the stored profile, so that only the choice of variant differs.
  suite.add_self_timed(name, "exhaustive", [&] { return time_of(best); });
  suite.add_self_timed(name, "offline", [&] { return time_of("GLINDA_MODE=frozen"); });
  suite.run();
  return suite.seconds(name, "exhaustive") / suite.seconds(name, "offline");
}

double lookup_seconds(Suite& suite) {
  constexpr int records = 10'000;
  const TemporaryFolder folder;
  const db::Database database(folder.path(),
                              [](const std::string& problem) { throw std::runtime_error(problem); });
  std::vector<Segment> segments;
  segments.reserve(256);
  for (std::int64_t i = 0; i < 256; ++i)
    segments.push_back({{4000 * i, 4000 * (i + 1)}, 1e-6 / static_cast<double>(i + 3)});
  db::Record record;
  record.profile = CostProfile(segments);
  record.elements = record.profile.size();
  record.ratings.resize(8);
  for (int number = 0; number < records; ++number) {
    record.key.label = std::to_string(number);
    folder.write(database.file_of(record.key, db::size_class(record.elements)).string(), db::encode(record));
  }
  int number = 0;
  suite.add("lookup", "tuned", [&] {
    record.key.label = std::to_string(number = (number + 7919) % records);
    benchmark::DoNotOptimize(database.find(record.key, record.elements).value());
  });
  suite.run();
  return suite.seconds("lookup", "tuned");
}

}  // namespace
}  // namespace glinda::bench

int main(int argc, char** argv) try {
  using namespace glinda::bench;
  Suite suite(argc, argv);
  std::vector<double> first_calls;
  for (const char* workload : {"narrow-peak", "giant", "ramp", "long-hinted"})
    first_calls.push_back(warm_first_call(suite, workload));
  const double first_sorted_call = warm_first_call(suite, "many-short-hinted");
  const std::vector<double> searches{
      offline_vs_exhaustive(suite, "short-hinted",
                            {"in-order", "sorted", "sorted-512", "sorted-256", "sorted-4096"}),
      offline_vs_exhaustive(suite, "transposition", {"rows", "square-tiles", "given-tiles"}),
      offline_vs_exhaustive(suite, "giant", {"in-order"})};
  const double lookup = lookup_seconds(suite);
  suite.print_table();
  print_figure("warm_first_call", worst(first_calls));
  // Ten million tiny elements, whose first call in each process must sort them.
  print_figure("warm_first_call_sorted", first_sorted_call);
  print_figure("offline_vs_exhaustive", worst(searches));
  print_figure("lookup_ms", 1e3 * lookup);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
