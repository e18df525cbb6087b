#include "partitioner/fair_shares.hpp"

#include <algorithm>
#include <cmath>

namespace glinda {

std::vector<std::size_t> next_turns(std::span<const Claimant> jobs) {
  const auto end_of = [&](std::size_t job) { return jobs[job].clock + jobs[job].next_round; };
  double earliest = HUGE_VAL;
  for (std::size_t job = 0; job < jobs.size(); ++job) earliest = std::min(earliest, end_of(job));
  std::vector<std::size_t> turns;
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    if (jobs[job].clock < earliest || end_of(job) == earliest) turns.push_back(job);
  }
  std::ranges::stable_sort(turns, {}, end_of);

  const auto is_near = [&](std::size_t job) {
    return jobs[job].rounds_to_target > 0 && jobs[job].rounds_to_target <= near_target_rounds;
  };
  const auto arrival = [&](std::size_t job) {
    return jobs[job].clock + jobs[job].rounds_to_target * jobs[job].next_round;
  };
  const auto lender = std::ranges::find_if(turns, is_near);
  if (lender == turns.end()) return turns;
  std::size_t nearest = *lender;
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    if (is_near(job) && arrival(job) < arrival(nearest)) nearest = job;
  }
  std::erase_if(turns, is_near);
  turns.insert(turns.begin(), nearest);
  return turns;
}

double rounds_to_reach(double target, double first_quality, double quality, double rounds) {
  const double power = std::log(quality / first_quality) / std::log(rounds);
  const double more = rounds * (std::pow(target / quality, 1 / power) - 1);
  return std::isfinite(more) && more > 0 ? std::ceil(more) : 0;
}

}  // namespace glinda
