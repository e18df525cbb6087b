#pragma once

#include "glinda/runtime/pool/residency.hpp"

namespace glinda::detail {

/// Runs one task in one place, with the executor of ordinary calls.
class TaskRunner {
 public:
  /// As Loop::launch, but the other workers come when they are free. Adds their times to `busy_seconds`.
  using Launch = FunctionRef<void(int count, FunctionRef<void(int)> worker, double& busy_seconds)>;

  struct Result {
    /// Without the transfers. On the host, summed over the threads.
    double seconds = 0;
    /// Nothing ran, because the data does not fit in the place.
    bool no_room = false;
  };

  /// `residency` is null if data never moves.
  TaskRunner(const Places& places, Residency* residency) : places_(places), residency_(residency) {}

  // Whatever a task throws is left in its `failure`.
  /// On the host or on all devices. Without `launch`, the calling thread runs it alone.
  Result run(TaskNode& node, Place place, Launch launch) const;
  Result run_on_accelerator(TaskNode& node, Place place, Accelerator& queue) const;
  /// For tasks whose data stays where it is: on this thread alone, or as an ordinary call.
  static void run_in_place(TaskNode& node);
  static void run_as_call(TaskNode& node);

 private:
  /// False if the data finds no room.
  bool with_data(TaskNode& node, Place place, FunctionRef<void()> run) const;
  void run_loop(Loop loop, const TaskNode& node, Place place, Launch launch, Result& result) const;
  void offload_loop(Loop loop, Place place, Accelerator& queue, Result& result) const;

  const Places& places_;
  Residency* residency_;
};

}  // namespace glinda::detail
