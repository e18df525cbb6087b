#pragma once

#include <atomic>
#include <vector>

#include "glinda/detail/loop.hpp"
#include "glinda/runtime/work_queues.hpp"
#include "partitioner/schedule.hpp"
#include "profiler/timeline.hpp"

namespace glinda::detail {

/// What every host worker of a call is told.
struct HostOrders {
  const std::string& name;
  int form = 0;
  const std::uint16_t* order = nullptr;
  std::int64_t window = 0;
};

/// Calls `worker` with 0 to count - 1: in one Kokkos kernel, or on this thread alone if count is 1.
void launch_workers(const Loop& loop, const std::string& name, int count, FunctionRef<void(int)> worker);

/// Runs the loop as `count` equal blocks.
void run_blocks(const Loop& loop, const HostOrders& orders, int count);

/// Runs each worker's queue as planned, with no stealing.
void run_cut(const Loop& loop, const HostOrders& orders, const Schedule& schedule);

/// Runs the whole loop from this thread, outside any kernel of Glinda's.
void run_directly(const Loop& loop, int form);

/// What the host's workers measured in one call.
struct HostMeasurement {
  /// In the schedule's positions, for each span of which the host ran a part.
  std::vector<Segment> samples;
  double busiest_seconds = 0;
  /// With start times as now() gives them.
  std::vector<Activity> activities;
  /// The time of a step in the scalar sample over that in lanes; 0 without a sample.
  double scalar_ratio = 0;
};

/// The host's side of a scheduled call. Its buffers are kept from call to call.
class HostRun {
 public:
  struct Options {
    bool profiled = false;
    /// Run a few tickets of a stepped loop one element at a time.
    bool sampled = false;
    /// Workers that run dry may take from the accelerators' queues.
    bool steals_from_device = false;
  };

  /// Fills the queues. The schedule may be for another size than the loop's, and is then stretched.
  void prepare(const Schedule& schedule, Options options);
  void run(const Loop& loop, const HostOrders& orders);

  WorkQueues& queues() { return queues_; }
  /// After a profiled run.
  HostMeasurement measurement(const Loop& loop) const;

 private:
  class StealingWorker;

  /// Several workers may each run a part of one span.
  struct Account {
    std::atomic<std::int64_t> elements;
    /// Nanoseconds, or steps for a stepped loop.
    std::atomic<std::int64_t> cost;
  };

  struct WorkerTotals {
    double start = 0;
    double busy_seconds = 0;
    double sample_seconds = 0;
    std::int64_t sample_steps = 0;
  };

  const Schedule* schedule_ = nullptr;
  Options options_;
  WorkQueues queues_;
  std::vector<Account> accounts_;
  std::vector<WorkerTotals> totals_;
};

}  // namespace glinda::detail
