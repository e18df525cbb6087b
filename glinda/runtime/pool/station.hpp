#pragma once

#include <exception>
#include <queue>
#include <span>
#include <tuple>
#include <vector>

#include "glinda/pool_options.hpp"
#include "glinda/runtime/pool/places.hpp"
#include "partitioner/interference.hpp"

namespace glinda::detail {

/// A task that is ready, and where it is to run.
struct Ready {
  TaskNode* node = nullptr;
  Place place = host_place;
  double occupancy = 0;

  /// Earliest deadline first, then what the caller waits for, then submission order.
  bool operator<(const Ready& other) const {
    return std::tuple(node->due, !node->wanted, node) >
           std::tuple(other.node->due, !other.node->wanted, other.node);
  }
};

using ReadyQueue = std::priority_queue<Ready>;

/// A task from its start to its end.
struct Running : Ready {
  double start = 0;
  /// Too short to be shared among threads, or to disturb others.
  bool brief = false;
  double task_seconds_at_start = 0;
  const Kind* neighbour = nullptr;

  /// While the task has workers that nobody has begun, idle threads may take them.
  FunctionRef<void(int)> worker;
  int workers = 0;
  std::vector<bool> is_taken;
  int workers_taken = 0;
  int workers_busy = 0;
  double busy_seconds = 0;
  std::exception_ptr fault;
};

/// One device's tasks, waiting and running. It decides when the next may start beside the others.
class Station {
 public:
  Station(const Places& places, Place place, Together together)
      : places_(places), place_(place), together_(together), interference_(places.lanes(place)) {}

  void push(TaskNode& node, Place place, double occupancy);
  void clear();
  std::size_t waiting() const { return queue_.size(); }
  std::span<Running* const> running() const { return running_; }
  bool has_free_lane() const { return std::ssize(running_) < places_.lanes(place_); }
  /// Until another task could start there.
  double free_in() const;

  /// `urgent` are the pool's tasks that have deadlines, by their due times.
  bool may_start(std::span<TaskNode* const> urgent);
  /// `running` must stay where it is until end().
  void start(Running& running);
  /// `seconds` is the runner's; 0 if the task failed or did not run. Returns what that is of the whole
  /// device.
  double end(Running& running, double seconds);

 private:
  bool keeps_deadlines_with(const TaskNode& candidate, std::span<TaskNode* const> urgent) const;
  /// How long one lane takes for it.
  double lane_seconds(const TaskNode& node) const;
  /// Brings task_seconds_ up to date, and returns the time.
  double tick();

  const Places& places_;
  Place place_;
  Together together_;
  Interference interference_;
  ReadyQueue queue_;
  double queued_seconds_ = 0;
  std::vector<Running*> running_;
  /// The number of running tasks, summed over time.
  double task_seconds_ = 0;
  double ticked_at_ = 0;
  unsigned brief_tasks_ = 0;
};

}  // namespace glinda::detail
