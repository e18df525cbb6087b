#pragma once

#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "glinda/detail/task.hpp"
#include "glinda/runtime/pool/interval_map.hpp"

namespace glinda::detail {

struct Kind;

/// Shared by the task that failed and all that needed its results.
struct Failure {
  std::string label;
  std::string cause;
  /// The user has been told, and later tasks take the data as it is.
  bool reported = false;

  std::string message() const { return "task '" + label + "' failed: " + cause; }
};

/// A View that is kept alive, so that its address cannot pass to another.
struct HeldView {
  std::shared_ptr<const void> view;
  const ViewOperations* operations = nullptr;

  /// 0 if the View is unmanaged, and 1 if nobody else holds it.
  int holders() const { return view ? operations->use_count(view.get()) : 0; }
};

/// What a pool needs of a Declaration.
struct Extent {
  Bytes bytes;
  bool written = false;
  bool host_accessible = true;
  /// Every byte belongs to the View.
  bool dense = true;
  /// An unchanging() View that the host can reach. Accelerators keep their own copies of those.
  bool constant = false;
  const void* view = nullptr;
  const ViewOperations* operations = nullptr;

  static Extent of(const Declaration& declaration);
  HeldView hold() const { return {operations->retain(view), operations}; }
};

/// A tenant's part of the tasks.
struct Account {
  double served_seconds = 0;
  std::vector<std::shared_ptr<Failure>> failures;
};

/// A pending task.
struct TaskNode {
  struct Edge {
    int to = 0;
    /// False if the later task only has to wait until the earlier has read what it overwrites.
    bool carries_data = false;
  };

  std::shared_ptr<Task> task;
  TaskTraits traits;
  Kind* kind = nullptr;
  std::shared_ptr<Account> account;
  /// As now() counts.
  double deadline = HUGE_VAL;
  /// An empty View has a handle, but no extent.
  bool has_handles = false;
  std::vector<Extent> extents;

  std::vector<Edge> successors;
  int waiting_for = 0;
  bool ended = false;
  /// The caller is waiting for it, or for a task that needs it.
  bool wanted = false;
  /// Its deadline, or the latest end that lets its successors meet theirs.
  double due = HUGE_VAL;
};

}  // namespace glinda::detail
