#include "partitioner/simulator.hpp"

#include "partitioner/split.hpp"

namespace glinda {
namespace {

/// Waking the thread that feeds the accelerator, and being woken by it.
constexpr double hand_over_seconds = 30e-6;

double slowest_block_seconds(const CostProfile& profile, int threads) {
  double slowest = 0;
  for (int block = 0; block < threads; ++block) {
    const Range range{stretch(block, threads, profile.size()), stretch(block + 1, threads, profile.size())};
    slowest = std::max(slowest, profile.load(range).work);
  }
  return slowest;
}

/// Bringing to the host, and back, the data that lives on accelerators other than `except`.
double fetch_time(const Machine& machine, const AcceleratorModel* except = nullptr) {
  double seconds = 0;
  for (const AcceleratorModel& accelerator : machine.accelerators) {
    if (&accelerator != except) seconds += accelerator.traffic.host_only * accelerator.rates.seconds_per_byte;
  }
  return seconds;
}

}  // namespace

double host_seconds(const Load& load, int threads) { return std::max(load.work / threads, load.longest); }

SplitTimes simulate_split(const Load& host, const Load& device, const Machine& machine,
                          std::size_t accelerator) {
  const Traffic& traffic = machine.accelerators[accelerator].traffic;
  const DeviceProfile& rates = machine.accelerators[accelerator].rates;
  const double serial_bytes = traffic.split_serial + traffic.per_host_element * host.elements;
  const double overlapped_bytes = traffic.split_overlapped + traffic.per_device_element * device.elements;
  return {
      .host = machine.launch_seconds + rates.host_slowdown * host_seconds(host, machine.threads),
      .device = overlapped_bytes * rates.seconds_per_byte + rates.kernel_seconds(device),
      .overhead = rates.split_overhead_seconds > 0
                      ? rates.split_overhead_seconds
                      : hand_over_seconds + serial_bytes * rates.seconds_per_byte,
  };
}

Solo best_solo(const Load& load, const Machine& machine) {
  Solo best{.seconds = std::numeric_limits<double>::infinity()};
  for (std::size_t index = 0; index < machine.accelerators.size(); ++index) {
    const AcceleratorModel& accelerator = machine.accelerators[index];
    const double seconds = fetch_time(machine, &accelerator) + accelerator.rates.kernel_seconds(load) +
                           accelerator.traffic.device_only * accelerator.rates.seconds_per_byte;
    if (accelerator.has_room() && seconds < best.seconds) best = {index, seconds};
  }
  return best;
}

double simulate(Mode mode, const CostProfile& profile, const Machine& machine) {
  if (uses_device(mode) && std::ranges::none_of(machine.accelerators, &AcceleratorModel::has_room)) {
    return std::numeric_limits<double>::infinity();
  }
  const Load all = profile.load();
  const double fetch_seconds = fetch_time(machine);
  switch (mode) {
    case Mode::balanced:
    case Mode::cut:
      return fetch_seconds + machine.launch_seconds + host_seconds(all, machine.threads);
    case Mode::blocks:
    case Mode::kokkos:
      return fetch_seconds + machine.launch_seconds + slowest_block_seconds(profile, machine.threads);
    case Mode::one_thread:
      return fetch_seconds + all.work;
    case Mode::split:
      return best_split(profile, machine).seconds;
    case Mode::device:
      break;
  }
  const double solo = best_solo(all, machine).seconds;
  return machine.accelerators.size() == 1 ? solo : std::min(solo, pinned_split(profile, machine, 1).seconds);
}

double simulate_queues(const Schedule& schedule, const CostProfile& profile, int workers) {
  double longest = 0;
  for (int worker = 0; worker < workers; ++worker) {
    std::vector<Range> ranges;
    schedule.ranges_of(schedule.queues()[worker], ranges);
    longest = std::max(longest, profile.load(ranges).work);
  }
  return longest;
}

}  // namespace glinda
