#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <new>

#include "glinda/detail/device_kernels.hpp"
#include "glinda/detail/forms.hpp"
#include "glinda/detail/reduction_tree.hpp"
#include "glinda/detail/running_best.hpp"

namespace glinda::detail {

/// Values of a reduction, `stride` bytes apart.
template <class Cell>
struct Values {
  std::byte* data;
  std::size_t stride;

  KOKKOS_FORCEINLINE_FUNCTION Cell* operator[](std::int64_t index) const {
    return reinterpret_cast<Cell*>(data + index * stride);
  }
};

/// A body with its reduction.
template <class Reduction, class Body>
struct Reducing {
  using Cell = typename Reduction::Cell;
  using Best = BestOf<Reduction>;

  /// A best element's place seldom changes. In a register it would be updated by conditional moves, which
  /// take twice as long as a branch that is not taken.
  static constexpr bool in_memory = Reduction::has_many_cells || Best::has_place;

  Reduction reduction;
  Body body;

  KOKKOS_FUNCTION std::size_t value_bytes() const { return reduction.cells() * sizeof(Cell); }
  /// For values that different threads update.
  std::size_t padded_bytes() const {
    return (value_bytes() + cache_line_bytes - 1) / cache_line_bytes * cache_line_bytes;
  }

  KOKKOS_FORCEINLINE_FUNCTION void init(Cell* value) const { reduction.init(body, value); }
  KOKKOS_FORCEINLINE_FUNCTION void join(Cell* into, Cell* from) const { reduction.join(body, into, from); }
  template <class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION void apply(Cell* value, Indices&&... indices) const {
    reduction.apply(body, value, indices...);
  }

  /// Joins values 1 to count - 1 into value 0, and delivers that.
  void conclude(const Values<Cell>& values, std::int64_t count) const {
    for (std::int64_t i = 1; i < count; ++i) join(values[0], values[i]);
    reduction.store(body, values[0]);
  }
};

/// Each device thread reduces every `threads`-th item. With `folded` values given, it joins every such value.
template <class Domain, class Reducer>
struct ReduceKernel {
  using Cell = typename Reducer::Cell;

  Domain domain;
  Reducer reducer;
  DeviceWork work;
  std::int64_t threads;
  std::int64_t folded;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const Values<Cell> partials{work.partials, reducer.value_bytes()};
    Cell local;
    Cell* value = decltype(reducer.reduction)::has_many_cells ? partials[thread] : &local;
    if (folded > 0) {
      if (value == &local) local = *partials[thread];
      for (std::int64_t i = thread + threads; i < folded; i += threads) reducer.join(value, partials[i]);
    } else {
      reducer.init(value);
      for (std::int64_t item = thread; item < work.items; item += threads) {
        reducer.reduction.apply(OnDevice<decltype(reducer.body)>{reducer.body}, value,
                                enter_item(work, domain, item));
      }
    }
    if (value == &local) *partials[thread] = local;
  }
};

/// Each worker, and the accelerator, reduces whatever it runs into a value of its own.
template <class Domain, class Reducer>
struct UnorderedReduceJob {
  using Cell = typename Reducer::Cell;

  Domain domain;
  Reducer reducer;
  /// The accelerator's, and then the workers'. All are initialised.
  Values<Cell> values;

  void operator()(Worker& worker) const {
    Cell* own = values[worker.index + 1];
    const auto run = [this, own](const auto& loop) {
      if constexpr (Reducer::in_memory) {
        loop([&](auto... indices) { reducer.apply(own, indices...); });
      } else {
        Cell local = *own;
        loop([&](auto... indices) { reducer.apply(&local, indices...); });
        *own = local;
      }
    };
    while (const Claim claim = worker.next()) domain.in_form(claim, worker, run);
  }

  static std::span<const Form> device_forms() { return device_reduce_forms; }
  std::size_t partial_bytes() const { return reducer.value_bytes(); }

  void launch(const DeviceLaunch& launch) const {
    using Kernel = ReduceKernel<Domain, Reducer>;
    const std::int64_t threads = std::min(launch.work.items, launch.work.resident_threads);
    launch_threads(launch, threads, Kernel{domain, reducer, launch.work, threads, 0});
    if (threads <= max_device_partials) return;
    launch_threads(launch, max_device_partials,
                   Kernel{domain, reducer, launch.work, max_device_partials, threads});
  }

  void absorb(const std::byte* partials, std::int64_t count) const {
    const Values<Cell> from{const_cast<std::byte*>(partials), reducer.value_bytes()};
    for (std::int64_t i = 0; i < count; ++i) reducer.join(values[0], from[i]);
  }
};

/// Follows a ReductionTree, whose leaves are the job's positions. The worker that runs a group's first leaf
/// joins leaves for as long as it gets consecutive ones. Any others are kept singly, and joined at the end.
template <class Domain, class Reducer>
struct OrderedReduceJob {
  using Cell = typename Reducer::Cell;
  static constexpr bool resumes = Reducer::Best::exists;

  Domain domain;
  Reducer reducer;
  ReductionTree tree;
  /// For each group, the first leaf that is not in its value yet.
  std::int64_t* joined_until;
  Values<Cell> groups;
  Values<Cell> leaves;

  void operator()(Worker& worker) const {
    std::int64_t joining_at = -1;
    std::conditional_t<resumes, RunningBest<Reducer>, Nothing> best;
    while (const Claim claim = worker.next()) {
      for (std::int64_t leaf = claim.begin; leaf < claim.end;) {
        const std::int64_t group = leaf >> tree.group_shift;
        std::int64_t end = std::min(claim.end, (group + 1) << tree.group_shift);
        if constexpr (resumes) end = best.begin_run(reducer, leaf, end);
        const bool opens = leaf == group << tree.group_shift;
        const bool joins = opens || leaf == joining_at;
        if (opens) reducer.init(groups[group]);
        run_leaves(leaf, end, joins ? groups[group] : nullptr, best);
        if (joins) joining_at = joined_until[group] = end;
        leaf = end;
      }
    }
  }

  /// One copy of the body serves every plan, so that the compiler cannot round two copies differently.
  /// Inlined, it would leave the body short of registers.
  template <class Best>
  GLINDA_NOINLINE void run_leaves(std::int64_t first, std::int64_t last, Cell* group,
                                  [[maybe_unused]] Best& best) const {
    constexpr bool in_memory = Reducer::in_memory;
    const std::int64_t leaf_size = tree.leaf_size;
    const std::int64_t size = domain.size;
    Cell local_sum{};
    if (!in_memory && group != nullptr) local_sum = *group;
    auto cursor = domain.cursor_at(first * leaf_size);
    for (std::int64_t leaf = first; leaf < last; ++leaf) {
      Cell local;
      // Leaves that are joined at once reuse one place, which then stays in the cache.
      Cell* value = !in_memory ? &local : leaves[group != nullptr ? first : leaf];
      if constexpr (resumes) {
        new (value) Cell(best.start());
      } else {
        reducer.init(value);
      }
      domain.advance(cursor, std::min(leaf_size, size - leaf * leaf_size),
                     [&](auto... indices) { reducer.apply(value, indices...); });
      if (group != nullptr) {
        reducer.join(in_memory ? group : &local_sum, value);
      } else if (!in_memory) {
        *leaves[leaf] = local;
      }
    }
    if (!in_memory && group != nullptr) *group = local_sum;
    if constexpr (resumes) {
      if (group != nullptr) return best.note(reducer, group);
      for (std::int64_t leaf = first; leaf < last; ++leaf) best.note(reducer, leaves[leaf]);
    }
  }

  void conclude() const {
    if (tree.groups == 0) reducer.init(groups[0]);
    for (std::int64_t group = 0; group < tree.groups; ++group) {
      const std::int64_t end = std::min(tree.leaves, (group + 1) << tree.group_shift);
      for (std::int64_t leaf = joined_until[group]; leaf < end; ++leaf)
        reducer.join(groups[group], leaves[leaf]);
    }
    reducer.conclude(groups, tree.groups);
  }
};

/// Makes a team reduction reproducible. Kokkos gives each chunk of the league to one team, which runs
/// it in order, so a value for each chunk and team rank does not depend on who ran what.
template <class Reducer, class Body>
struct TeamChunks {
  Reducer reducer;
  Values<typename Reducer::Cell> values;
  int chunk_shift;

  std::size_t team_shmem_size([[maybe_unused]] int team_size) const {
    if constexpr (requires(const Body& body) { body.team_shmem_size(1); }) {
      return reducer.body.team_shmem_size(team_size);
    } else if constexpr (requires(const Body& body) { body.shmem_size(1); }) {
      return reducer.body.shmem_size(team_size);
    } else {
      return 0;
    }
  }

  template <class Team>
  void operator()(const Team& team) const {
    const int chunk = team.league_rank() >> chunk_shift;
    auto* value = values[std::int64_t{chunk} * team.team_size() + team.team_rank()];
    if (team.league_rank() == chunk << chunk_shift) reducer.init(value);
    reducer.apply(value, team);
  }

  template <class Tag, class Team>
  void operator()(Tag /*tag*/, const Team& team) const {
    (*this)(team);
  }
};

}  // namespace glinda::detail
