#pragma once

#include <memory>

#include "glinda/detail/task.hpp"
#include "glinda/pool_options.hpp"

namespace glinda::detail {

/// The part of a Pool that needs no Kokkos.
class PoolHandle {
 public:
  explicit PoolHandle(PoolOptions options = {});
  PoolHandle(const PoolHandle&) = delete;
  PoolHandle& operator=(const PoolHandle&) = delete;
  /// Runs what is pending. A failure that nobody has been told of is printed.
  ~PoolHandle();

  /// Runs all tasks, and brings all results into their Views. Throws the first failure that no future has
  /// reported.
  void wait();

  void submit(std::shared_ptr<Task> task, const TaskTraits& traits);
  PoolState& state();

 private:
  std::shared_ptr<PoolState> state_;
};

}  // namespace glinda::detail
