#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include "glinda/detail/task.hpp"

namespace glinda {

/// A task in a Pool. Dropping the future does not cancel the task, and it may outlive the pool.
template <class Value = void>
class Future {
 public:
  Future(std::shared_ptr<detail::Task> task, const Value* value) : task_(std::move(task)), value_(value) {}

  /// Runs the pool until the task has ended, and brings the results into its Views. Throws Error if the task
  /// failed, or one whose results it needed.
  Value get() const {
    detail::wait_for(*task_);
    if constexpr (!std::is_void_v<Value>) return *value_;
  }

  const TaskReport& report() const { return task_->report; }

 private:
  std::shared_ptr<detail::Task> task_;
  const Value* value_;
};

}  // namespace glinda
