#include "glinda/runtime/device_team.hpp"

#include <algorithm>

#include "glinda/runtime/kokkos_glue.hpp"

namespace glinda::detail {

void DeviceTeam::add(std::size_t index) {
  runs_.emplace_back(loop_, orders_, form_, devices_.data, *devices_.accelerators()[index], index);
}

std::optional<std::size_t> DeviceTeam::place(bool host_runs, std::size_t max_ranges) {
  const auto is_home = [this](const DeviceRun& run) { return &run.accelerator() == devices_.gpu(); };
  const int count = static_cast<int>(runs_.size()) + (host_runs ? 1 : 0);
  if (!devices_.data.place({host_runs, std::ranges::any_of(runs_, is_home), count}))
    return runs_.back().measurement().accelerator;
  for (DeviceRun& run : runs_) {
    if (!run.place(max_ranges)) return run.measurement().accelerator;
  }
  return std::nullopt;
}

void DeviceTeam::run_alone() {
  devices_.data.fetch({});
  DeviceRun& run = runs_.front();
  if (run.accelerator().device->is_emulated() || &run.accelerator() == devices_.gpu()) {
    run.run_all();
  } else {
    // A launch on another GPU would leave that as this thread's current one.
    run.accelerator().feeder.post([&run] { run.run_all(); });
    run.accelerator().feeder.wait();
  }
  run.data().merge();
  devices_.data.store({});
}

std::vector<Range> DeviceTeam::away_from_home(const Schedule& schedule) const {
  const auto& all = devices_.accelerators();
  const Tickets home =
      schedule.queues()[loop_.threads + (std::ranges::find(all, devices_.gpu()) - all.begin())];
  std::vector<Range> away;
  schedule.ranges_of({0, home.begin}, away);
  schedule.ranges_of({home.end, schedule.queues().back().end}, away);
  return away;
}

void DeviceTeam::run_beside(FunctionRef<void()> host_side, const Schedule& schedule, WorkQueues& queues,
                            const DeviceRun::Trade* trade) {
  CallData& data = devices_.data;
  const std::vector<Range> away = data.allows_stealing() ? std::vector<Range>() : away_from_home(schedule);
  data.fetch(away);
  for (DeviceRun& run : runs_) run.data().snapshot();
  try {
    for (DeviceRun& run : runs_) {
      Accelerator& accelerator = run.accelerator();
      accelerator.feeder.post([&, trade] { run.run_queue(schedule, queues, trade); });
      // Kokkos Tools expect one thread to launch all kernels, and fence the whole program around each.
      if (!accelerator.device->is_emulated() && kokkos_tools_loaded()) accelerator.feeder.wait();
    }
    host_side();
    for (DeviceRun& run : runs_) run.accelerator().feeder.wait();
  } catch (...) {
    devices_.drain();
    throw;
  }
  for (DeviceRun& run : runs_) run.data().merge();
  data.store(away);
}

std::vector<DeviceMeasurement> DeviceTeam::measurements() const {
  std::vector<DeviceMeasurement> all;
  all.reserve(runs_.size());
  for (const DeviceRun& run : runs_) all.push_back(run.measurement());
  return all;
}

}  // namespace glinda::detail
