#include "apps/tune/node_simulation.hpp"

#include "partitioner/simulator.hpp"
#include "partitioner/split.hpp"

namespace glinda::tune {

NodeSimulation::NodeSimulation(const db::Record& record, const CostProfile& share,
                               const MachineDescription& description)
    : profile_(share.scaled(1 / description.core_speed)), machine_(description.machine) {
  // Rows that belong to other nodes' elements stay away from this one's accelerators.
  Traffic traffic = record.traffic;
  const auto elsewhere = static_cast<double>(record.profile.size() - share.size());
  traffic.device_only = std::max(0.0, traffic.device_only - elsewhere * traffic.per_device_element);
  traffic.host_only = std::max(0.0, traffic.host_only - elsewhere * traffic.per_host_element);
  if (!record.anywhere) machine_.accelerators.clear();
  for (AcceleratorModel& accelerator : machine_.accelerators) {
    accelerator.traffic = traffic;
    traffic.host_only = 0;  // Data that lives on an accelerator lives on the first.
  }

  std::vector<Mode> modes{Mode::one_thread, Mode::blocks, Mode::balanced};
  if (!machine_.accelerators.empty()) modes.insert(modes.end(), {Mode::device, Mode::split});
  for (const Mode mode : modes) seconds_[mode] = simulate(mode, profile_, machine_);
  best_ = std::ranges::min(modes, {}, [&](Mode mode) { return seconds_[mode]; });
}

double NodeSimulation::accelerator_share() const {
  if (best_ != Mode::split) return best_ == Mode::device ? 1 : 0;
  const Split split = best_split(profile_, machine_);
  double work = 0;
  for (const std::vector<Segment>& device : split.devices) {
    for (const Segment& segment : device) work += segment.work();
  }
  return work / profile_.load().work;
}

}  // namespace glinda::tune
