#pragma once

#include <optional>
#include <vector>

#include "glinda/runtime/device_run.hpp"
#include "glinda/runtime/host_run.hpp"
#include "partitioner/plan.hpp"
#include "partitioner/variant.hpp"

namespace glinda::detail {

/// What has been measured of one loop at one size, and the schedule that follows from it.
class LoopModel {
 public:
  /// Empty until a call has been profiled or a record loaded.
  CostProfile profile;
  /// With no accelerator it still describes one, whose traffic goes into the record.
  Machine machine{.accelerators = {{}}};
  /// For a stepped loop, how many times slower one element at a time is than lanes; 0 if unknown.
  double scalar_ratio = 0;

  /// False while the accelerators' rates are only guessed.
  bool has_device_rates = false;

  Timeline timeline;
  /// What each accelerator ran in the latest call that used any.
  std::vector<std::int64_t> last_elements;

  /// Plans the first call by `shape`, whose unit is unknown.
  void guess(const CostProfile& shape);

  /// The profile that the latest schedule was made from.
  const CostProfile& planned_profile() const { return profile.empty() ? guess_ : profile; }

  /// Made anew only if the profile has changed. A host schedule may be for another size, and be stretched.
  const Schedule& host_schedule(std::int64_t size);
  const Schedule& split_schedule(std::int64_t size, std::optional<double> pinned_share);
  /// For the accelerators without the host. Null if one of them would end sooner alone.
  const Schedule* accelerators_schedule(std::int64_t size);
  /// Later plans leave out an accelerator on which this much data found no room.
  void rule_out(std::size_t accelerator);

  /// True once calls have run for long enough that planning again adds under 0.5 % to them.
  bool profiling_is_due() const { return credit_seconds_ >= 0; }
  void earn(double call_seconds) { credit_seconds_ = std::min(0.0, credit_seconds_ + 0.005 * call_seconds); }

  /// Each takes what a call of `seconds` measured. A doubtful profile is dropped unless `trusted`.
  void learn_host(const HostMeasurement& host, std::int64_t size, double seconds, bool trusted);
  void learn_split(const HostMeasurement& host, std::span<const DeviceMeasurement> devices, double seconds);
  void learn_devices(std::span<const DeviceMeasurement> devices, std::int64_t size);

  /// Replaces the timeline by that of a call that began at `start`.
  void note(double start, const HostMeasurement& host, std::span<const DeviceMeasurement> devices);

  /// Scales the profile to the time of calls in a host mode that does not profile.
  void calibrate(Mode mode, double seconds);

 private:
  enum class Planned { nothing, host, split, accelerators };

  void resize(std::int64_t size);
  void set_profile(const CostProfile& measured);
  void learn_device(const DeviceMeasurement& device);
  void note(const DeviceMeasurement& device);

  CostProfile guess_;
  Schedule schedule_;
  /// The latest kernels of each accelerator.
  std::vector<std::vector<KernelTiming>> kernels_;
  double credit_seconds_ = 0;
  /// For how many more profiles the costs count as shifting.
  int shifting_profiles_ = 1;
  Planned planned_ = Planned::nothing;
  /// The profile was taken while the accelerator ran, so the host's slow-down is still inside it.
  bool profiled_while_split_ = false;
  bool doubted_last_profile_ = false;
};

}  // namespace glinda::detail
