#pragma once

#include <list>
#include <optional>
#include <span>

#include "glinda/runtime/device_run.hpp"
#include "glinda/runtime/device_set.hpp"

namespace glinda::detail {

/// The accelerators that take part in one call.
class DeviceTeam {
 public:
  DeviceTeam(const Loop& loop, const HostOrders& orders, const Form& form, DeviceSet& devices)
      : loop_(loop), orders_(orders), form_(form), devices_(devices) {}

  /// Adds an accelerator by its place among the permitted ones.
  void add(std::size_t index);
  bool empty() const { return runs_.empty(); }

  /// Finds room for every copy. Returns an accelerator that lacks it, if one does.
  std::optional<std::size_t> place(bool host_runs, std::size_t max_ranges);

  /// For a team of one.
  void run_alone();
  /// Each accelerator's feeder runs its queue, while this thread calls `host_side`.
  void run_beside(FunctionRef<void()> host_side, const Schedule& schedule, WorkQueues& queues,
                  const DeviceRun::Trade* trade);

  std::vector<DeviceMeasurement> measurements() const;

 private:
  /// The positions that the data's home does not run.
  std::vector<Range> away_from_home(const Schedule& schedule) const;

  const Loop& loop_;
  const HostOrders& orders_;
  const Form& form_;
  DeviceSet& devices_;
  std::list<DeviceRun> runs_;
};

}  // namespace glinda::detail
