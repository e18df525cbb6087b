#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace glinda::bench {

/// Workloads, each run by several contenders, timed by Google Benchmark. Repetitions of all of them are
/// interleaved at random, so that a drifting machine treats them alike, and each time is their median.
class Suite {
 public:
  /// Takes Google Benchmark's flags, such as --benchmark_filter.
  Suite(int argc, char** argv, int repetitions = 9);

  /// Times calls of `run` in a row, after `warm_up` calls that are not timed.
  void add(const std::string& workload, const std::string& contender, std::function<void()> run,
           int warm_up = 1);
  /// `run` is called once a repetition, and returns the seconds to count.
  void add_self_timed(const std::string& workload, const std::string& contender, std::function<double()> run);

  /// Runs what was added since the last run.
  void run();

  /// NaN for what was filtered out.
  double seconds(const std::string& workload, const std::string& contender) const;
  double best_seconds(const std::string& workload, const std::vector<std::string>& contenders) const;

  /// One row a workload, in microseconds.
  void print_table() const;
  /// Starts a new table.
  void forget();

 private:
  std::string enter(const std::string& workload, const std::string& contender);

  std::vector<std::string> workloads_;
  std::vector<std::string> contenders_;
  std::map<std::string, double> seconds_;
};

double seconds_of(const std::function<void()>& run);

/// These leave NaNs out.
double geometric_mean(const std::vector<double>& values);
double worst(const std::vector<double>& values);
double median(std::vector<double> values);

void print_figure(const std::string& name, double value);

}  // namespace glinda::bench
