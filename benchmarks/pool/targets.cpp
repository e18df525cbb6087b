// Noise footprints that share a pool, with two-tier targets and with equal shares throughout.

#include <fmt/format.h>

#include <deque>
#include <map>
#include <numeric>

#include "benchmarks/pool/parts.hpp"
#include "examples/noise_footprint.hpp"

#include "apps/common/stopwatch.hpp"

namespace glinda::bench {
namespace {

struct Request {
  double height_m;
  double shear;
  double draft_error;
};

constexpr Request requests[]{{300, 0.02, 0.04}, {30, 0.04, 0.03},  {1000, 0.01, 0.05}, {100, 0.0, 0.02},
                             {600, 0.03, 0.06}, {200, 0.05, 0.03}, {1500, 0.02, 0.08}, {60, 0.01, 0.04}};

/// Job k comes `k * gap_seconds` after the start, and ends at a third of its draft's error. Returns the time
/// from each one's coming to its draft. With equal shares, the pool is not told of the drafts.
std::vector<double> times_to_draft(bool two_tier, double gap_seconds) {
  Pool pool;
  Tenants tenants(pool);
  std::deque<footprint::Footprint> maps;
  std::vector<double> times(std::size(requests));
  const apps::Stopwatch stopwatch;
  const auto since_coming = [&](std::size_t job) {
    return stopwatch.seconds() - gap_seconds * static_cast<double>(job);
  };
  while (std::ranges::count(times, 0) > 0) {
    for (std::size_t job = maps.size(); job < times.size() && since_coming(job) >= 0; ++job) {
      footprint::Footprint& map = maps.emplace_back(requests[job].height_m, requests[job].shear);
      const double draft = requests[job].draft_error;
      const auto quality = [&, job, draft] {
        const double error = map.error();
        if (error <= draft && times[job] == 0) times[job] = since_coming(job);
        return two_tier ? error : error > draft / 3 ? 1 : 0;
      };
      tenants.add({.first_target = draft,
                   .second_target = draft / 3,
                   .round = [&] { map.refine(pool); },
                   .quality = quality});
    }
    tenants.step();
  }
  return times;
}

}  // namespace

void bench_targets(Suite& suite) {
  constexpr std::size_t jobs = std::size(requests);
  times_to_draft(true, 0);
  const double draft_seconds = std::ranges::max(times_to_draft(true, 0)) / jobs;
  const std::pair<std::string, double> arrivals[]{{"jobs all at once", 0},
                                                  {"jobs 1 draft apart", 1},
                                                  {"jobs 2 drafts apart", 2},
                                                  {"jobs 4 drafts apart", 4}};
  double all_saved = 0;
  for (const auto& arrival : arrivals) {
    std::map<bool, std::array<std::vector<double>, jobs>> samples;
    for (const bool two_tier : {true, false}) {
      suite.add_self_timed(arrival.first, two_tier ? "two-tier" : "equal-shares", [&, two_tier] {
        const std::vector<double> times = times_to_draft(two_tier, arrival.second * draft_seconds);
        for (std::size_t job = 0; job < jobs; ++job) samples[two_tier].at(job).push_back(times[job]);
        return std::reduce(times.begin(), times.end()) / jobs;
      });
    }
    suite.run();
    double saved = 0;
    for (std::size_t job = 0; job < jobs; ++job)
      saved += (1 - median(samples[true].at(job)) / median(samples[false].at(job))) / jobs;
    if (!std::isnan(saved))
      fmt::print("{}: {:.2f} of the time to the first target saved\n", arrival.first, saved);
    all_saved += saved / std::size(arrivals);
  }
  suite.print_table();
  print_figure("pool_time_to_target_saved", all_saved);
}

}  // namespace glinda::bench
