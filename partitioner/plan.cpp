#include "partitioner/plan.hpp"

#include <utility>

#include "partitioner/split.hpp"

namespace glinda {
namespace {

Split choose_split(const CostProfile& profile, const Machine& machine, const SplitRequest& request) {
  if (!request.probing)
    return request.share ? pinned_split(profile, *request.share) : best_split(profile, machine);
  // Half of what the device is guessed to manage: it takes more if it ends early.
  const double guess = machine.device.throughput / (machine.device.throughput + machine.threads);
  return probing_split(profile, request.share.value_or(guess / 2));
}

}  // namespace

Schedule plan_host(const CostProfile& profile, int threads, Costs costs) {
  Schedule schedule(profile.size());
  add_balanced_queues(schedule, profile.segments(), threads, costs);
  return schedule;
}

Schedule plan_split(const CostProfile& profile, const Machine& machine, const SplitRequest& request) {
  Split split = choose_split(profile, machine, request);
  Schedule schedule(profile.size());
  add_balanced_queues(schedule, split.host, machine.threads, Costs::shifting);
  add_device_queue(schedule, std::move(split.device), machine.threads);
  return schedule;
}

}  // namespace glinda
