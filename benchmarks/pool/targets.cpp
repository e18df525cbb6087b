// Noise footprints that share a pool, with two-tier targets and with equal shares throughout.

#include <fmt/format.h>

#include <deque>
#include <map>
#include <numeric>

#include "benchmarks/pool/parts.hpp"
#include "examples/noise_footprint.hpp"

namespace glinda::bench {
namespace {

struct Request {
  double height_m;
  double shear;
  double draft_error;
};

constexpr Request requests[]{{300, 0.02, 0.04}, {30, 0.04, 0.03},  {1000, 0.01, 0.05}, {100, 0.0, 0.02},
                             {600, 0.03, 0.06}, {200, 0.05, 0.03}, {1500, 0.02, 0.08}, {60, 0.01, 0.04}};

/// Job k comes `k * gap_seconds` after the start. Returns the time from each one's coming to its first
/// target.
std::vector<double> times_to_target(double second_tier_share, double gap_seconds) {
  Pool pool;
  Tenants tenants(pool, second_tier_share);
  std::deque<footprint::Footprint> maps;
  std::vector<double> times(std::size(requests));
  std::size_t delivered = 0;
  const auto start = std::chrono::steady_clock::now();
  const auto since_coming = [&](std::size_t job) {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() -
           gap_seconds * static_cast<double>(job);
  };
  while (delivered < times.size()) {
    for (std::size_t job = maps.size(); job < times.size() && since_coming(job) >= 0; ++job) {
      footprint::Footprint& map = maps.emplace_back(requests[job].height_m, requests[job].shear);
      tenants.add({.first_target = requests[job].draft_error,
                   .second_target = requests[job].draft_error / 3,
                   .round = [&] { map.refine(pool); },
                   .quality = [&] { return map.error(); },
                   .deliver =
                       [&, job](int target) {
                         if (target != 1) return;
                         times[job] = since_coming(job);
                         ++delivered;
                       }});
    }
    tenants.step();
  }
  return times;
}

}  // namespace

void bench_targets(Suite& suite) {
  times_to_target(0.1, 0);
  const std::vector<double> at_once = times_to_target(0.001, 0);
  const double mean_work = std::ranges::max(at_once) / static_cast<double>(at_once.size());
  // The gap between arrivals, in the mean time that a draft takes with the pool to itself.
  const std::pair<std::string, double> arrivals[]{{"jobs all at once", 0},
                                                  {"jobs 1 draft apart", 1},
                                                  {"jobs 2 drafts apart", 2},
                                                  {"jobs 4 drafts apart", 4}};
  std::vector<double> all_savings;
  for (const auto& arrival : arrivals) {
    std::map<double, std::vector<std::vector<double>>> samples;
    for (const double share : {0.1, 1.0}) {
      samples[share].resize(at_once.size());
      suite.add_self_timed(arrival.first, share < 1 ? "two-tier" : "equal-shares", [&, share] {
        const std::vector<double> times = times_to_target(share, arrival.second * mean_work);
        for (std::size_t job = 0; job < times.size(); ++job) samples[share][job].push_back(times[job]);
        return std::reduce(times.begin(), times.end()) / static_cast<double>(times.size());
      });
    }
    suite.run();
    double saved = 0;
    for (std::size_t job = 0; job < at_once.size(); ++job)
      saved +=
          (1 - median(samples[0.1][job]) / median(samples[1.0][job])) / static_cast<double>(at_once.size());
    if (!std::isnan(saved))
      fmt::print("{}: {:.2f} of the time to the first target saved\n", arrival.first, saved);
    all_savings.push_back(saved);
  }
  suite.print_table();
  print_figure("pool_time_to_target_saved",
               std::reduce(all_savings.begin(), all_savings.end()) / static_cast<double>(all_savings.size()));
}

}  // namespace glinda::bench
