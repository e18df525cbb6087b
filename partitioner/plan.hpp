#pragma once

#include <optional>

#include "partitioner/balance.hpp"
#include "partitioner/machine.hpp"
#include "partitioner/schedule.hpp"

namespace glinda {

/// All host threads, with equal work each.
Schedule plan_host(const CostProfile& profile, int threads, Costs costs);

struct SplitRequest {
  /// The accelerators' share of the work, if the user has pinned it.
  std::optional<double> share;
  /// The profile is a guess, and the call is to measure both it and the accelerators.
  bool probing = false;
};

/// All host threads, and then one queue for each accelerator.
Schedule plan_split(const CostProfile& profile, const Machine& machine, const SplitRequest& request);

}  // namespace glinda
