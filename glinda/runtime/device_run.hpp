#pragma once

#include <vector>

#include "glinda/runtime/device_data.hpp"
#include "glinda/runtime/host_run.hpp"

namespace glinda::detail {

/// What one accelerator's side of one call did.
struct DeviceMeasurement {
  struct Batch {
    std::vector<Range> positions;
    double start = 0;
    double kernel_seconds = 0;
  };

  /// Its place in the Machine.
  std::size_t accelerator = 0;
  std::vector<Batch> batches;
  std::int64_t elements = 0;
  double moved_bytes = 0;
  double start = 0;
  double seconds = 0;
};

/// One accelerator's side of a call: moves data in, runs batches of positions, and moves results out.
class DeviceRun {
 public:
  /// How the accelerator trades work with the other devices while all run.
  struct Trade {
    const CostProfile& profile;
    const Machine& machine;
  };

  DeviceRun(const Loop& loop, const HostOrders& orders, const Form& form, CallData& data,
            Accelerator& accelerator, std::size_t index)
      : loop_(loop),
        orders_(orders),
        form_(form),
        accelerator_(accelerator),
        device_(*accelerator.device),
        call_data_(data),
        data_(data, accelerator),
        measurement_{index} {}

  /// Finds room for the data, and for batches of at most `max_ranges` ranges. False if there is none.
  bool place(std::size_t max_ranges);

  void run_all();
  /// Runs its own queue of the schedule. With `trade`, it leaves a part of that for others to steal, and once
  /// it is done takes what it should finish sooner than they would.
  void run_queue(const Schedule& schedule, WorkQueues& queues, const Trade* trade);

  Accelerator& accelerator() const { return accelerator_; }
  DeviceData& data() { return data_; }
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
  std::vector<Range> steal_from_accelerators(const Schedule& schedule, WorkQueues& queues,
                                             const Trade& trade) const;
  std::vector<Range> steal_from_host(const Schedule& schedule, WorkQueues& queues, const Trade& trade) const;

  const Loop& loop_;
  const HostOrders& orders_;
  const Form& form_;
  Accelerator& accelerator_;
  Device& device_;
  CallData& call_data_;
  DeviceData data_;
  Layout layout_;
  DeviceMeasurement measurement_;
};

}  // namespace glinda::detail
