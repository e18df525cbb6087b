#include "partitioner/plan.hpp"

#include <utility>

#include "partitioner/split.hpp"

namespace glinda {
namespace {

Split choose_split(const CostProfile& profile, const Machine& machine, const SplitRequest& request) {
  if (!request.probing)
    return request.share ? pinned_split(profile, machine, *request.share) : best_split(profile, machine);
  double throughput = 0;
  for (const AcceleratorModel& accelerator : machine.accelerators) throughput += accelerator.rates.throughput;
  // Half of what the devices are guessed to manage: they take more if they end early.
  return probing_split(profile, machine,
                       request.share.value_or(throughput / (throughput + machine.threads) / 2));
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
  for (auto& segments : split.devices) add_device_queue(schedule, std::move(segments), machine.threads);
  return schedule;
}

}  // namespace glinda
