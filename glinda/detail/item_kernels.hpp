#pragma once

#include <algorithm>
#include <string>

#include "glinda/detail/device_kernels.hpp"
#include "glinda/detail/forms.hpp"
#include "glinda/detail/items.hpp"

namespace glinda::detail {

/// A group of `lanes` threads for each element. As a plain kernel, one thread runs the lanes in turn.
template <class Items>
struct ElementKernel {
  using Value = typename Items::Value;

  Items items;
  DeviceWork work;
  int lanes;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const std::int64_t element = position_of(work, thread);
    if (element >= items.domain.size) return;
    items.enter(element);
    Value value = share(element, 0);
    for (int lane = 1; lane < lanes; ++lane) items.join(value, share(element, lane));
    items.finish(element, value);
  }

  KOKKOS_FUNCTION Value share(std::int64_t element, int lane) const {
    return items.fold(element, items.offset(element) + lane, items.offset(element + 1), lanes);
  }
};

/// ElementKernel with a GPU thread for each lane. The lanes meet in the team's scratch memory.
template <class Items>
struct LaneKernel {
  using Value = typename Items::Value;

  ElementKernel<Items> kernel;

  static std::size_t team_shmem_size(int team_size) { return team_size * sizeof(Value) + alignof(Value); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    auto* values = static_cast<Value*>(
        team.team_shmem().get_shmem_aligned(team.team_size() * sizeof(Value), alignof(Value)));
    const int rank = team.team_rank();
    const int lane = rank % kernel.lanes;
    const std::int64_t item = (std::int64_t{team.league_rank()} * team.team_size() + rank) / kernel.lanes;
    const std::int64_t element =
        item < kernel.work.items ? position_of(kernel.work, item) : kernel.items.domain.size;
    const bool exists = element < kernel.items.domain.size;
    if (exists) values[rank] = kernel.share(element, lane);
    for (int distance = kernel.lanes / 2; distance > 0; distance /= 2) {
      team.team_barrier();
      if (exists && lane < distance) kernel.items.join(values[rank], values[rank + distance]);
    }
    if (exists && lane == 0) kernel.items.finish(element, values[rank]);
  }
};

/// First each thread runs an equal part of the path. Then, `joining`, each finishes the element that it
/// ended.
template <class Items>
struct PathKernel {
  using Part = Carry<typename Items::Value>;

  Items items;
  Part* heads;
  Part* tails;
  std::int64_t threads;
  bool joining;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    if (!joining) return items.run_path(thread, thread + 1, threads, heads[thread], tails[thread]);
    Part whole = heads[thread];
    if (whole.element < 0) return;
    for (std::int64_t earlier = thread - 1; whole.first_item > items.offset(whole.element); --earlier) {
      if (tails[earlier].element != whole.element) continue;
      items.join(whole.value, tails[earlier].value);
      whole.first_item = tails[earlier].first_item;
    }
    items.enter(whole.element);
    items.finish(whole.element, whole.value);
  }
};

template <class Items>
void launch_items(const DeviceLaunch& launch, Items items) {
  const DeviceWork& work = launch.work;
  items.running_element = work.running_element;
  if (launch.form.unsplittable) {
    const std::int64_t threads = work.resident_threads;
    auto* heads = reinterpret_cast<typename PathKernel<Items>::Part*>(work.partials);
    for (const bool joining : {false, true})
      launch_threads(launch, threads, PathKernel<Items>{items, heads, heads + threads, threads, joining});
    return;
  }
  const ElementKernel<Items> kernel{items, work, launch.form.lanes};
  if constexpr (gpu_build) {
    if (launch.gpu != nullptr && kernel.lanes > 1) {
      const int block = launch.form.block;
      const Kokkos::TeamPolicy<GpuSpace> teams(
          *static_cast<const GpuSpace*>(launch.gpu),
          static_cast<int>((work.items * kernel.lanes + block - 1) / block), block);
      return Kokkos::parallel_for(launch.name, teams, LaneKernel<Items>{kernel});
    }
  }
  launch_threads(launch, work.items, kernel);
}

}  // namespace glinda::detail
