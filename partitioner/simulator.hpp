#pragma once

#include "partitioner/machine.hpp"
#include "partitioner/schedule.hpp"
#include "partitioner/variant.hpp"

namespace glinda {

/// The least time in which the host's threads can run `load`.
double host_seconds(const Load& load, int threads);

/// The times of the two sides of a split call, and what is spent outside them.
struct SplitTimes {
  double host = 0;
  double device = 0;
  double overhead = 0;

  double total() const { return overhead + std::max(host, device); }
};

SplitTimes simulate_split(const Load& host, const Load& device, const Machine& machine,
                          std::size_t accelerator = 0);

/// One accelerator running all of a loop.
struct Solo {
  std::size_t accelerator = 0;
  /// Infinite if none has room.
  double seconds = 0;
};

Solo best_solo(const Load& load, const Machine& machine);

/// The predicted time of one call in `mode`, with the best division if several devices take part.
/// Infinite if the data fits on no accelerator that the mode needs.
double simulate(Mode mode, const CostProfile& profile, const Machine& machine);

/// The time of the longest of the first `workers` queues. Stealing is left out; it can only shorten that.
double simulate_queues(const Schedule& schedule, const CostProfile& profile, int workers);

}  // namespace glinda
