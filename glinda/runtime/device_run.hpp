#pragma once

#include <vector>

#include "glinda/runtime/call_data.hpp"
#include "glinda/runtime/host_run.hpp"

namespace glinda::detail {

/// What the accelerator's side of one call did.
struct DeviceMeasurement {
  struct Batch {
    std::vector<Range> positions;
    double start = 0;
    double kernel_seconds = 0;
  };

  std::vector<Batch> batches;
  std::int64_t elements = 0;
  double moved_bytes = 0;
  double start = 0;
  double seconds = 0;
};

/// The accelerator's side of a call: moves data in, runs batches of positions, and moves results out.
class DeviceRun {
 public:
  /// How the accelerator trades work with the host's workers while both run.
  struct Trade {
    const CostProfile& profile;
    const Machine& machine;
  };

  DeviceRun(const Loop& loop, const HostOrders& orders, const Form& form, Device& device, CallData& data)
      : loop_(loop), orders_(orders), form_(form), device_(device), data_(data) {}

  /// What CallData::place() must set aside, for batches of at most `max_ranges` ranges.
  std::size_t scratch_bytes(std::size_t max_ranges);

  void run_all();
  /// Runs the schedule's last queue. With `trade`, it leaves a part of that for the host to steal, and once
  /// it is done takes what it should finish sooner than the host would.
  void run_queue(const Schedule& schedule, WorkQueues& queues, const Trade* trade);

  const DeviceMeasurement& measurement() const { return measurement_; }

 private:
  /// Offsets into the scratch memory.
  struct Layout {
    std::size_t pieces = 0;
    std::size_t order = 0;
    std::size_t partials = 0;
  };

  std::int64_t resident_threads() const;
  void begin();
  void run_batch(std::vector<Range> positions);
  void end();
  std::vector<Range> steal(const Schedule& schedule, WorkQueues& queues, const Trade& trade) const;

  const Loop& loop_;
  const HostOrders& orders_;
  const Form& form_;
  Device& device_;
  CallData& data_;
  Layout layout_;
  DeviceMeasurement measurement_;
};

}  // namespace glinda::detail
