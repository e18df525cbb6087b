#pragma once

#include <array>
#include <deque>
#include <span>
#include <vector>

#include "glinda/runtime/pool/monitor.hpp"
#include "glinda/runtime/pool/station.hpp"
#include "glinda/runtime/pool/task_graph.hpp"
#include "glinda/runtime/pool/task_runner.hpp"

namespace glinda::detail {

/// Runs a graph's tasks. The host's threads stay in one Kokkos kernel, where each either starts a task or
/// helps with one; an accelerator's feeders are handed one task at a time.
class Scheduler {
 public:
  Scheduler(TaskGraph& graph, const Places& places, Residency* residency, const PoolOptions& options);

  /// Returns when the wanted tasks have ended, and none is running. The graph must be linked, and its due
  /// times set.
  void run();

 private:
  struct Lane {
    Accelerator* queue = nullptr;
    Running running;
    bool busy = false;
  };

  // All but run_shared() are called with the monitor held.
  void serve(int thread);
  void run_on_host(int thread);
  void run_shared(Running& running, int thread, int count, FunctionRef<void(int)> worker,
                  double& busy_seconds);
  void run_own_worker(Running& running, int thread);
  void run_workers(Running& running, FunctionRef<void()> run);
  void start_lanes(Place place);

  void make_ready(TaskNode& node);
  void place(TaskNode& node);
  void dispatch();
  void end(Running& running, TaskRunner::Result result);
  void end_task(TaskNode& node);
  std::span<TaskNode* const> urgent();

  TaskGraph& graph_;
  const Places& places_;
  Residency* residency_;
  Placement placement_;
  TaskRunner runner_;
  std::deque<Station> stations_;
  std::vector<std::array<Lane, DeviceSet::lanes>> lanes_;

  Monitor monitor_;
  /// Tasks are placed as late as can be, when most is known.
  ReadyQueue unplaced_;
  std::vector<TaskNode*> failed_;
  std::vector<TaskNode*> urgent_;
  std::size_t first_urgent_ = 0;
  int wanted_ = 0;
  int running_ = 0;
};

}  // namespace glinda::detail
