#pragma once

#include <cmath>
#include <random>

#include "partitioner/machine.hpp"
#include "profiler/cost_profile.hpp"

namespace glinda::test {

inline double log_uniform(std::mt19937& random, double low, double high) {
  return std::exp(std::uniform_real_distribution(std::log(low), std::log(high))(random));
}

/// Up to 20 segments, of very different lengths and costs.
inline CostProfile random_profile(std::mt19937& random, double longest_segment = 3000) {
  std::vector<Segment> segments;
  std::int64_t end = 0;
  for (auto count = 1 + random() % 20; count > 0; --count) {
    const std::int64_t begin = end;
    end += static_cast<std::int64_t>(log_uniform(random, 1, longest_segment));
    segments.push_back({{begin, end}, log_uniform(random, 1e-9, 1e-3)});
  }
  return CostProfile(segments);
}

inline Machine random_machine(std::mt19937& random, int accelerators = 1) {
  Machine machine{.threads = 1 + static_cast<int>(random() % 8),
                  .launch_seconds = log_uniform(random, 1e-6, 1e-5)};
  while (std::ssize(machine.accelerators) < accelerators) {
    machine.accelerators.push_back({.rates = {.launch_seconds = log_uniform(random, 5e-6, 5e-5),
                                              .throughput = log_uniform(random, 0.5, 100),
                                              .latency = log_uniform(random, 0.1, 30),
                                              .seconds_per_byte = 1e-10,
                                              .host_slowdown = log_uniform(random, 1, 1.3)},
                                    .traffic = {.split_overlapped = log_uniform(random, 1, 1e6),
                                                .per_device_element = log_uniform(random, 1, 1e6)}});
  }
  return machine;
}

}  // namespace glinda::test
