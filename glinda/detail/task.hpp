#pragma once

// The boundary between the templates that see a task's body and the compiled pool.

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <typeinfo>

#include "glinda/detail/declaration.hpp"
#include "glinda/task_report.hpp"

namespace glinda::detail {

class PoolState;
struct Failure;

/// A loop that is kept for later.
class Task {
 public:
  Task() = default;
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  virtual ~Task() = default;

  /// Shows the handles of the body and the cost hint to `binder`.
  virtual void declare(Binder& binder) const = 0;
  /// Makes the ordinary call.
  virtual void run() = 0;
  /// Destroys the body. That may free Views, which no kernel may do.
  virtual void release() = 0;

  std::string label;
  TaskReport report;
  std::shared_ptr<Failure> failure;
  std::weak_ptr<PoolState> pool;
  /// Its place among the pool's pending tasks; -1 once it has left them.
  int slot = -1;
};

/// What the pool must know of a task before it runs.
struct TaskTraits {
  const std::type_info* identity = nullptr;
  std::int64_t size = 0;
  /// How many host threads its policy allows.
  int threads = 1;
  bool anywhere = false;
  /// From now.
  double deadline_seconds = std::numeric_limits<double>::infinity();
};

void wait_for(Task& task);

}  // namespace glinda::detail
