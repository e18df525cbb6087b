#include "glinda/detail/pool_handle.hpp"

#include <iostream>

#include "glinda/error.hpp"
#include "glinda/runtime/pool/pool_state.hpp"

namespace glinda::detail {

PoolHandle::PoolHandle(PoolOptions options) : state_(std::make_shared<PoolState>(std::move(options))) {}

PoolHandle::~PoolHandle() {
  try {
    wait();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
}

void PoolHandle::wait() {
  if (!state_->is_in_use()) return;
  if (const std::shared_ptr<Failure> failure = state_->wait_for_all()) throw Error(failure->message());
}

PoolState& PoolHandle::state() {
  if (state_->is_outdated() && !state_->is_in_use()) state_ = std::make_shared<PoolState>(state_->options());
  return *state_;
}

void PoolHandle::submit(std::shared_ptr<Task> task, const TaskTraits& traits) {
  state().submit(std::move(task), traits);
}

void wait_for(Task& task) {
  if (const std::shared_ptr<PoolState> pool = task.pool.lock(); pool && pool->is_in_use()) {
    pool->wait_for([&](const TaskNode& node) { return node.task.get() == &task; });
  }
  if (task.slot >= 0) throw Error("task '" + task.label + "' did not run before its pool ended");
  if (!task.failure) return;
  task.failure->reported = true;
  throw Error((task.report.device.empty() ? "task '" + task.label + "' did not run, because " : "") +
              task.failure->message());
}

}  // namespace glinda::detail
