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
  return turns;
}

}  // namespace glinda
