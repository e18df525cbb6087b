#pragma once

#include <memory>
#include <optional>
#include <unordered_set>

#include "glinda/runtime/pool/scheduler.hpp"

namespace glinda::detail {

/// All of a Pool that needs no template. It works between kernels: takes tasks in, picks how to run them, and
/// lets them go.
class PoolState : public std::enable_shared_from_this<PoolState> {
 public:
  explicit PoolState(PoolOptions options);

  void submit(std::shared_ptr<Task> task, const TaskTraits& traits);
  /// Runs the tasks that `is_wanted` and all that they need. Then the user may use their Views.
  void wait_for(FunctionRef<bool(const TaskNode&)> is_wanted);
  /// Runs all tasks, and returns the first failure that has not been reported.
  std::shared_ptr<Failure> wait_for_all();

  /// False if there is nothing to run, to bring back or to report.
  bool is_in_use();
  /// True after configure(), when its devices are gone.
  bool is_outdated() const { return Runtime::instance("pool").generation() != generation_; }
  const PoolOptions& options() const { return options_; }

  /// Tasks that are submitted now are charged to this, if it is set.
  std::shared_ptr<Account> account;

 private:
  void check_caller() const;
  void check_declarations(TaskNode& node);
  void count_bytes(const TaskNode& node);

  void run(FunctionRef<bool(const TaskNode&)> is_wanted);
  /// Runs tasks in submission order on this thread, up to `last`: all as ordinary calls, or else for as long
  /// as they are too short to be worth handing to another thread.
  void run_in_order(std::size_t last, bool as_calls);
  void run_here(TaskNode& node, bool as_call);

  PoolOptions options_;
  std::uint64_t generation_;
  Places places_;
  Kinds kinds_;
  std::unique_ptr<Residency> residency_;
  TaskGraph graph_;
  Scheduler scheduler_;
  bool has_deadlines_ = false;
  std::unordered_set<const std::byte*> pending_views_;
  std::size_t pending_bytes_ = 0;
  std::uint64_t tiny_tasks_ = 0;
};

}  // namespace glinda::detail
