#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include "glinda/detail/task.hpp"
#include "glinda/error.hpp"

namespace glinda {

/// A task in a Pool. Dropping the future does not cancel the task, and it may outlive the pool.
template <class Value = void>
class Future {
 public:
  /// Stands for no task, until one is assigned.
  Future() = default;
  Future(std::shared_ptr<detail::Task> task, const Value* value) : task_(std::move(task)), value_(value) {}

  /// Runs the pool until the task has ended, and brings the results into its Views. Throws Error if the task
  /// failed, or one whose results it needed.
  Value get() const {
    detail::wait_for(task());
    if constexpr (!std::is_void_v<Value>) return *value_;
  }

  const TaskReport& report() const { return task().report; }

 private:
  detail::Task& task() const {
    if (!task_) throw Error("this future stands for no task");
    return *task_;
  }

  std::shared_ptr<detail::Task> task_;
  const Value* value_ = nullptr;
};

}  // namespace glinda
