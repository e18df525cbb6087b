#pragma once

#include <cstdint>
#include <memory>

#include "glinda/runtime/kokkos_glue.hpp"
#include "partitioner/variant.hpp"

namespace glinda::detail {

/// What an asynchronous GPU loop keeps from one call to the next.
struct GpuLoopState {
  std::unique_ptr<GpuTimer> timer = make_gpu_timer();
  /// The call being timed, if `timed_size` is not 0.
  Variant timed_variant;
  std::int64_t timed_size = 0;
  std::int64_t calls = 0;

  /// The cost-sorted order in device memory, for loops of `order_size` elements.
  Buffer order;
  std::int64_t order_size = 0;
  std::int64_t previous_size = 0;
};

}  // namespace glinda::detail
