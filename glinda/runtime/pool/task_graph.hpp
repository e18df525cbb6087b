#pragma once

#include <memory>
#include <span>
#include <vector>

#include "glinda/runtime/pool/task_node.hpp"

namespace glinda::detail {

/// The pending tasks in submission order, and which must wait for which. Edges point to later tasks.
class TaskGraph {
 public:
  std::span<TaskNode> nodes() { return std::span(nodes_).first(size_); }
  /// Those before this have ended.
  std::size_t first_pending() const { return first_pending_; }

  /// Appends a node with the task's extents. It has no edges until link() is called: tasks that run in
  /// submission order need none.
  TaskNode& add(std::shared_ptr<Task> task, const TaskTraits& traits);
  /// Takes back the latest add().
  void drop_last();
  void link();

  /// Marks a task as ended, passes on its failure, and calls `on_ready` for tasks that waited only for it.
  void end(TaskNode& node, FunctionRef<void(TaskNode&)> on_ready);

  /// Lets go of the tasks that have ended, and so must be called outside any kernel.
  void retire();

  /// True if one may be unreported.
  bool has_failures() const { return !failures_.empty(); }
  void forget_reported_failures();
  /// The first failure that has not been reported, if any. All are then forgotten.
  std::shared_ptr<Failure> take_failure();

 private:
  struct Users {
    int writer = -1;
    std::vector<int> readers;
  };

  /// Data that a failed task should have written.
  struct Poison {
    std::shared_ptr<Failure> failure;
    HeldView view;
  };

  void link(int index);
  void add_edge(int from, int to, bool carries_data);
  void keep_failure(const TaskNode& node);

  /// Nodes past `size_` are kept for their buffers.
  std::vector<TaskNode> nodes_;
  std::size_t size_ = 0;
  std::size_t linked_ = 0;
  std::size_t first_pending_ = 0;
  std::vector<int> just_ended_;
  IntervalMap<Users> users_;
  IntervalMap<Poison> poison_;
  std::vector<std::shared_ptr<Failure>> failures_;
};

}  // namespace glinda::detail
