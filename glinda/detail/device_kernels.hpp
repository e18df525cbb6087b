#pragma once

// The accelerator's side of a loop. A GPU and the emulated device run these same kernels.

#include <cstdint>
#include <string>

#include "glinda/detail/kokkos_compat.hpp"
#include "glinda/detail/offload.hpp"

namespace glinda::detail {

/// The position that a batch's item stands for.
KOKKOS_FORCEINLINE_FUNCTION std::int64_t position_of(const DeviceWork& work, std::int64_t item) {
  Piece piece = work.piece;
  if (work.pieces != nullptr) {
    int low = 0;
    for (int high = work.piece_count; high - low > 1;) {
      const int middle = (low + high) / 2;
      (work.pieces[middle].first_item <= item ? low : high) = middle;
    }
    piece = work.pieces[low];
  }
  const std::int64_t position = piece.first_position + item - piece.first_item;
  return work.order != nullptr ? (position & -work.window) + work.order[position] : position;
}

/// The index of a batch's item, which the emulated device also notes for its checks.
template <class Domain>
KOKKOS_FORCEINLINE_FUNCTION auto enter_item(const DeviceWork& work, const Domain& domain, std::int64_t item) {
  const auto index = domain.index(position_of(work, item));
  GLINDA_ON_HOST(if (work.running_element != nullptr)* work.running_element =
                     static_cast<std::int64_t>(index);)
  return index;
}

/// The item that GPU thread `thread` takes among `items`. A permutation of [0, items) in every order.
KOKKOS_FORCEINLINE_FUNCTION std::int64_t item_of(std::int64_t thread, std::int64_t items, Order order) {
  if (order == Order::reversed) return items - 1 - thread;
  // Whole warps stay together, for coalescing; neighbouring ones go far apart, to spread a peak over the
  // device.
  constexpr std::int64_t warp = 32;
  constexpr std::int64_t columns = 128;
  const std::int64_t rows = items / (warp * columns);
  if (order == Order::forward || thread >= rows * warp * columns) return thread;
  const std::int64_t own_warp = thread / warp;
  return (own_warp % columns * rows + own_warp / columns) * warp + thread % warp;
}

/// A body as device code calls it, so that nvcc objects if it is host-only.
template <class Body>
struct OnDevice {
  const Body& body;

  template <class... Args>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Args&&... args) const {
    body(static_cast<Args&&>(args)...);
  }
};

template <class Kernel>
struct BlockKernel {
  Kernel kernel;
  std::int64_t threads;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const std::int64_t thread = std::int64_t{team.league_rank()} * team.team_size() + team.team_rank();
    if (thread < threads) kernel(thread);
  }
};

/// Queues `kernel(thread)` for each thread. Only a TeamPolicy takes its block size at run time.
template <class Space, class Kernel>
void launch_blocks(const std::string& name, const Space& instance, int block, std::int64_t threads,
                   const Kernel& kernel) {
  const Kokkos::TeamPolicy<Space> teams(instance, static_cast<int>((threads + block - 1) / block), block);
  Kokkos::parallel_for(name, teams, BlockKernel<Kernel>{kernel, threads});
}

template <class Kernel>
void launch_threads(const DeviceLaunch& launch, std::int64_t threads, const Kernel& kernel) {
  if constexpr (gpu_build) {
    if (launch.gpu != nullptr) {
      return launch_blocks(launch.name, *static_cast<const GpuSpace*>(launch.gpu), launch.form.block, threads,
                           kernel);
    }
  }
  launch.emulate([kernel, threads] {
    for (std::int64_t thread = 0; thread < threads; ++thread) kernel(thread);
  });
}

}  // namespace glinda::detail
