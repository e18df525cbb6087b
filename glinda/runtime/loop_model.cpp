#include "glinda/runtime/loop_model.hpp"

#include <cmath>
#include <utility>

#include "glinda/runtime/clock.hpp"
#include "partitioner/balance.hpp"
#include "partitioner/simulator.hpp"

namespace glinda::detail {
namespace {

/// Charges the time of its scope to the model's credit.
class Expense {
 public:
  explicit Expense(double& credit_seconds) : credit_seconds_(credit_seconds) {}
  Expense(const Expense&) = delete;
  Expense& operator=(const Expense&) = delete;
  /// The cap keeps a thread that was descheduled here from putting off profiling for long.
  ~Expense() { credit_seconds_ = std::max(credit_seconds_ - (now() - start_), -2e-3); }

 private:
  double& credit_seconds_;
  double start_ = now();
};

/// Follows a fall at once and a rise slowly, since disturbances only ever add time.
void follow(double& estimate, double measured) {
  estimate = estimate > 0 && measured > estimate
                 ? std::min(std::lerp(estimate, measured, 0.25), 1.25 * estimate)
                 : measured;
}

}  // namespace

void LoopModel::guess(const CostProfile& shape) {
  // Plan as if the call were long: fine cuts cost a short call microseconds, and coarse ones a long call far
  // more.
  constexpr double assumed_seconds = 2e-3;
  const double work = assumed_seconds * machine.threads;
  guess_ = shape.scaled(work / shape.load().work).compressed(segment_budget(work, machine.threads));
  planned_ = Planned::nothing;
}

void LoopModel::resize(std::int64_t size) {
  if (profile.empty() && guess_.empty()) guess(CostProfile::flat(size, 1));
  CostProfile& planned = profile.empty() ? guess_ : profile;
  if (planned.size() != size) planned = planned.resized(size);
}

const Schedule& LoopModel::host_schedule(std::int64_t size) {
  if (planned_ != Planned::host) {
    const Expense expense(credit_seconds_);
    resize(size);
    schedule_ = plan_host(planned_profile(), machine.threads,
                          shifting_profiles_ > 0 ? Costs::shifting : Costs::steady);
    planned_ = Planned::host;
  }
  return schedule_;
}

const Schedule& LoopModel::split_schedule(std::int64_t size, std::optional<double> pinned_share) {
  if (planned_ != Planned::split || schedule_.size() != size) {
    const Expense expense(credit_seconds_);
    resize(size);
    schedule_ = plan_split(planned_profile(), machine, {pinned_share, profile.empty()});
    planned_ = Planned::split;
  }
  return schedule_;
}

const Schedule* LoopModel::accelerators_schedule(std::int64_t size) {
  if (planned_ != Planned::accelerators || planned_profile().size() != size) {
    const Expense expense(credit_seconds_);
    resize(size);
    const CostProfile& costs = planned_profile();
    const bool probing = !has_device_rates;
    const bool alone =
        !probing && best_solo(costs.load(), machine).seconds <= simulate(Mode::device, costs, machine);
    schedule_ = alone ? Schedule() : plan_split(costs, machine, {1.0, probing});
    planned_ = Planned::accelerators;
  }
  return schedule_.queues().empty() ? nullptr : &schedule_;
}

void LoopModel::rule_out(std::size_t accelerator) {
  AcceleratorModel& model = machine.accelerators[accelerator];
  model.memory = model.traffic.device_memory - 1;
  planned_ = Planned::nothing;
}

void LoopModel::set_profile(const CostProfile& measured) {
  if (profile.empty()) kernels_.clear();  // They were in the unit of the guess.
  profile = measured.compressed(segment_budget(measured.load().work, machine.threads));
  guess_ = {};
  schedule_ = {};
  planned_ = Planned::nothing;
}

void LoopModel::learn_host(const HostMeasurement& host, std::int64_t size, double seconds, bool trusted) {
  const Expense expense(credit_seconds_);
  follow(machine.launch_seconds, std::max(seconds - host.busiest_seconds, 1e-9));
  if (host.scalar_ratio > 0) scalar_ratio = host.scalar_ratio;
  const CostProfile measured = interpolate(host.samples, schedule_.size()).resized(size);
  const double growth = profile.empty() ? 1 : measured.load().work / profile.load().work;
  // A thread that lost its core shows as a peak. A real change is still there on the next call.
  doubted_last_profile_ = !trusted && growth > 1.5 && !doubted_last_profile_;
  if (doubted_last_profile_) return;
  // Costs that shift again and again keep the tickets small through calm spells too.
  if (!profile.empty())
    shifting_profiles_ = std::clamp(shifting_profiles_ + (profile.distance(measured) > 0.15 ? 2 : -1), 0, 16);
  if (std::exchange(profiled_while_split_, false)) {
    for (AcceleratorModel& accelerator : machine.accelerators) {
      accelerator.rates.host_slowdown = std::clamp(1 / growth, 1.0, 4.0);
      accelerator.rates.throughput *= growth;
      accelerator.rates.latency /= growth;
    }
    kernels_.clear();
  }
  set_profile(measured);
}

void LoopModel::learn_split(const HostMeasurement& host, std::span<const DeviceMeasurement> devices,
                            double seconds) {
  const Expense expense(credit_seconds_);
  const std::int64_t size = schedule_.size();
  const auto rates_of = [this](const DeviceMeasurement& device) -> DeviceProfile& {
    return machine.accelerators[device.accelerator].rates;
  };
  const double busiest = std::max(
      host.busiest_seconds, std::ranges::max_element(devices, {}, &DeviceMeasurement::seconds)->seconds);
  for (const DeviceMeasurement& device : devices)
    follow(rates_of(device).split_overhead_seconds, std::max(seconds - busiest, 1e-9));
  if (host.scalar_ratio > 0) scalar_ratio = host.scalar_ratio;
  if (profile.empty()) {
    profiled_while_split_ = true;
    set_profile(host.samples.empty() ? CostProfile::flat(size, seconds / static_cast<double>(size))
                                     : interpolate(host.samples, size));
  } else if (!host.samples.empty()) {
    // The profile keeps the unit of an undisturbed core. What the host took beyond that is its slow-down.
    double expected = 0;
    double measured = 0;
    for (const Segment& sample : host.samples) {
      expected += profile.load(sample).work;
      measured += sample.work();
    }
    const double slowdown = std::max(measured / expected, 1e-3);
    for (const DeviceMeasurement& device : devices)
      rates_of(device).host_slowdown = std::lerp(rates_of(device).host_slowdown, slowdown, 0.5);
    std::vector<Segment> samples = host.samples;
    for (Segment& sample : samples) sample.cost /= slowdown;
    set_profile(profile.updated(std::move(samples)));
  }
  learn_devices(devices, size);
}

void LoopModel::learn_devices(std::span<const DeviceMeasurement> devices, std::int64_t size) {
  const Expense expense(credit_seconds_);
  if (!planned_profile().empty()) resize(size);
  for (const DeviceMeasurement& device : devices) learn_device(device);
}

void LoopModel::learn_device(const DeviceMeasurement& device) {
  DeviceProfile& rates = machine.accelerators[device.accelerator].rates;
  double copy_seconds = device.seconds;
  for (const auto& batch : device.batches) copy_seconds -= batch.kernel_seconds;
  if (device.moved_bytes > 0 && copy_seconds > 0)
    follow(rates.seconds_per_byte, copy_seconds / device.moved_bytes);
  // A guess has no unit, but serves to compare accelerators with each other.
  if (profile.empty() && planned_ != Planned::accelerators && kernels_.empty()) return;
  planned_ = Planned::nothing;
  kernels_.resize(machine.accelerators.size());
  std::vector<KernelTiming>& kernels = kernels_[device.accelerator];
  for (const auto& batch : device.batches) {
    kernels.push_back({planned_profile().load(batch.positions), std::max(batch.kernel_seconds, 1e-9)});
  }
  constexpr std::ptrdiff_t remembered = 16;
  kernels.erase(kernels.begin(), kernels.end() - std::min(remembered, std::ssize(kernels)));
  rates = fit(rates, kernels);
  has_device_rates = true;
}

void LoopModel::note(double start, const HostMeasurement& host, std::span<const DeviceMeasurement> devices) {
  timeline = {host.activities, {}};
  for (const DeviceMeasurement& device : devices) note(device);
  for (Activity& activity : timeline.activities) activity.start_seconds -= start;
}

void LoopModel::note(const DeviceMeasurement& device) {
  const int worker = Activity::accelerator - static_cast<int>(device.accelerator);
  double copying_since = device.start;
  const auto add_copying = [&](double until) {
    if (device.moved_bytes > 0)
      timeline.activities.push_back({worker, true, copying_since, until - copying_since});
  };
  for (const auto& batch : device.batches) {
    add_copying(batch.start);
    timeline.activities.push_back({worker, false, batch.start, batch.kernel_seconds});
    timeline.accelerator_ranges.insert(timeline.accelerator_ranges.end(), batch.positions.begin(),
                                       batch.positions.end());
    copying_since = batch.start + batch.kernel_seconds;
  }
  add_copying(device.start + device.seconds);
}

void LoopModel::calibrate(Mode mode, double seconds) {
  if (profile.empty()) return;
  const double fixed = simulate(mode, profile.scaled(0), machine);
  const double factor =
      std::max(seconds - fixed, 0.1 * seconds) / std::max(simulate(mode, profile, machine) - fixed, 1e-12);
  if (std::abs(factor - 1) > 0.05) set_profile(profile.scaled(factor));
}

}  // namespace glinda::detail
