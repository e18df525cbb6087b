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

SplitTimes simulate_split(const Load& host, const Load& device, const Machine& machine);

/// The predicted time of one call in `mode`, with the best split if it is Mode::split.
/// Infinite if the data does not fit on the accelerator.
double simulate(Mode mode, const CostProfile& profile, const Machine& machine);

/// The time of the longest of the first `workers` queues. Stealing is left out; it can only shorten that.
double simulate_queues(const Schedule& schedule, const CostProfile& profile, int workers);

}  // namespace glinda
