#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string_view>

#include "glinda/detail/loop_task.hpp"
#include "glinda/detail/pool_handle.hpp"
#include "glinda/future.hpp"
#include "glinda/parallel_for.hpp"
#include "glinda/parallel_items.hpp"
#include "glinda/parallel_reduce.hpp"
#include "glinda/parallel_steps.hpp"

namespace glinda {

/// The time from a task's submission by which it should have ended.
struct Deadline {
  std::chrono::duration<double> within{std::numeric_limits<double>::infinity()};
};

/// Runs many loops, as tasks, with the results of running them in submission order. A task must reach through
/// handles all memory that any other task writes or that it writes itself. Tasks run while the caller waits.
/// One thread at a time may use a pool, and never from inside a kernel.
class Pool : public detail::PoolHandle {
 public:
  using PoolHandle::PoolHandle;

  template <detail::TopLevel Range, class Body>
  Future<> parallel_for(std::string_view label, const Range& range, const Body& body,
                        Deadline deadline = {}) {
    return {submit<For>(label, range, body, deadline), nullptr};
  }

  /// A sum, unless the body has init() and join() of its own.
  template <class Value, detail::TopLevel Range, class Body>
  Future<Value> parallel_reduce(std::string_view label, const Range& range, const Body& body,
                                Deadline deadline = {}) {
    const auto task = submit<Reduce, Value>(label, range, body, deadline);
    return {task, &task->value};
  }

  template <detail::TopLevel Range, class Stepper>
  Future<> parallel_steps(std::string_view label, const Range& range, const Stepper& stepper,
                          Deadline deadline = {}) {
    return {submit<Steps>(label, range, stepper, deadline), nullptr};
  }

  template <detail::TopLevel Range, class Body>
  Future<> parallel_items(std::string_view label, const Range& range, const Body& body,
                          Deadline deadline = {}) {
    return {submit<Items>(label, range, body, deadline), nullptr};
  }

 private:
  struct For {
    static void run(std::string_view label, const auto& part, const auto& body, detail::NoValue /*none*/) {
      detail::run_for(label, part, body);
    }
  };
  struct Reduce {
    static void run(std::string_view label, const auto& part, const auto& body, auto& value) {
      detail::run_reduce(label, part, body, value);
    }
  };
  struct Steps {
    static void run(std::string_view label, const auto& part, const auto& body, detail::NoValue /*none*/) {
      detail::run_steps(label, part, body);
    }
  };
  struct Items {
    static void run(std::string_view label, const auto& part, const auto& body, detail::NoValue /*none*/) {
      detail::run_items(label, part, body);
    }
  };

  template <class Call, class Value = detail::NoValue, class Range, class Body>
  auto submit(std::string_view label, const Range& range, const Body& body, Deadline deadline) {
    if constexpr (detail::is_partition<Range>) {
      static_assert(detail::is_ours<Range>,
                    "a Pool takes a range or an MDRangePolicy on the host, or a partition(...).anywhere()");
      using Task = detail::LoopTask<Call, Range, Body, Value>;
      auto task = std::make_shared<Task>(range, body);
      task->label = label;
      if constexpr (detail::is_gpu<typename Range::execution_space>)
        detail::fence(range.policy.space(), "glinda: earlier work on the policy's instance");
      PoolHandle::submit(task, {&typeid(Task), detail::domain_of(range).size,
                                static_cast<int>(detail::host_instance(range).concurrency()),
                                Range::is_anywhere, deadline.within.count()});
      return task;
    } else {
      return submit<Call, Value>(label, partition(detail::as_policy<Body>(range)), body, deadline);
    }
  }
};

}  // namespace glinda
