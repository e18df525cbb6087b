#pragma once

#include <cstring>
#include <memory>
#include <string>
#include <string_view>

#include "glinda/mpi/distribution.hpp"
#include "glinda/parallel_reduce.hpp"
#include "glinda/parallel_steps.hpp"

namespace glinda::detail {

/// The part of `range` that is this rank's, with the work tag `Tag`.
template <class Tag, class Part>
auto part_for_rank(const Part& part, mpi::Share share, std::int64_t expected) {
  using Policy = typename Part::policy_type;
  static_assert(is_range<Policy>, "a loop over ranks needs a count or a RangePolicy");
  const auto first = static_cast<std::int64_t>(part.policy.begin());
  const auto size = static_cast<std::int64_t>(part.policy.end()) - first;
  if (first != 0 || size != expected) {
    throw Error("the loop's range must be 0 to " + std::to_string(expected) + ", but is " +
                std::to_string(first) + " to " + std::to_string(first + size));
  }
  using Own =
      Kokkos::RangePolicy<typename Policy::execution_space, Kokkos::IndexType<typename Policy::index_type>,
                          typename Policy::schedule_type, typename Policy::launch_bounds, Tag>;
  using Index = typename Own::member_type;
  return Partition<Own, decltype(part.hint), Part::is_anywhere, Part::is_any_order>{
      Own(part.policy.space(), static_cast<Index>(share.begin), static_cast<Index>(share.end)), part.hint};
}

/// A range as the user gave it, with or without local().
template <class Range>
const auto& bare(const Range& range) {
  if constexpr (is_local<Range>) {
    return range.data;
  } else {
    return range;
  }
}

template <class Body, class Range>
using TagOf = typename std::decay_t<decltype(as_partition<Body>(
    {}, bare(std::declval<Range>())))>::policy_type::work_tag;

/// Calls `loop` with this rank's partition, and waits for all ranks.
template <class Body, class Tag, class Range, class Loop>
void run_share(std::string_view label, mpi::Distribution& shares, const Range& range, std::size_t value_bytes,
               const Loop& loop) {
  shares.group().run(label, true, value_bytes, [&] {
    const mpi::Share share = is_local<Range> ? mpi::Share{0, shares.share().size()} : shares.share();
    const auto part = part_for_rank<Tag>(as_partition<Body>(label, bare(range)), share,
                                         is_local<Range> ? share.size() : shares.size());
    loop(part);
    fence(part.policy.space(), "glinda: a rank's share");
  });
}

/// Any reduction as a functor with one result and no final(), which must wait for the values of all ranks.
template <class Reduction, class Body>
struct RankReduction {
  using Cell = typename Reduction::Cell;
  static constexpr bool many = Reduction::has_many_cells;
  using value_type = std::conditional_t<many, Cell[], Cell>;
  template <class Qualified>
  using Passed = std::conditional_t<many, Qualified*, Qualified&>;

  Reducing<Reduction, Body> reducer;
  unsigned value_count;

  template <class Qualified>
  KOKKOS_FORCEINLINE_FUNCTION static Cell* cells(Passed<Qualified> value) {
    if constexpr (many) {
      return const_cast<Cell*>(value);
    } else {
      return const_cast<Cell*>(&value);
    }
  }

  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index index, Passed<Cell> value) const {
    reducer.apply(cells<Cell>(value), index);
  }
  KOKKOS_FUNCTION void init(Passed<Cell> value) const { reducer.init(cells<Cell>(value)); }
  KOKKOS_FUNCTION void join(Passed<Cell> into, Passed<const Cell> from) const {
    reducer.join(cells<Cell>(into), cells<const Cell>(from));
  }
  /// The only one that Kokkos 3.4 knows.
  KOKKOS_FUNCTION void join(Passed<volatile Cell> into, Passed<const volatile Cell> from) const {
    reducer.join(cells<volatile Cell>(into), cells<const volatile Cell>(from));
  }
};

template <class Reduction, class Body, class Result>
struct BestOf<FunctorReduction<void, RankReduction<Reduction, Body>, Result, false>> : BestOf<Reduction> {};

}  // namespace glinda::detail

namespace glinda::mpi {

// Each of these runs this rank's share through the call of the same name in namespace glinda, and returns
// when all ranks have ended theirs. `range` is a count, a RangePolicy or a partition() of all the elements,
// and the body gets their indices. With local(range), it is of this rank's share, and indices count from 0.

template <class Range, class Body>
void parallel_for(std::string_view label, Distribution& shares, const Range& range, const Body& body) {
  detail::run_share<Body, detail::TagOf<Body, Range>>(
      label, shares, range, 0, [&](const auto& part) { glinda::parallel_for(label, part, body); });
}

template <class Range, class Stepper>
void parallel_steps(std::string_view label, Distribution& shares, const Range& range,
                    const Stepper& stepper) {
  detail::run_share<Stepper, detail::TagOf<Stepper, Range>>(
      label, shares, range, 0, [&](const auto& part) { glinda::parallel_steps(label, part, stepper); });
}

/// Every rank gets the result of all elements. The ranks' values are joined in their order.
template <class Range, class Body, class... Results>
void parallel_reduce(std::string_view label, Distribution& shares, const Range& range, const Body& body,
                     Results&&... results) {
  static_assert(sizeof...(Results) > 0, "a reduction over ranks needs a result");
  auto reduction = detail::make_reduction<detail::TagOf<Body, Range>, Body>(body, results...);
  using Reduction = decltype(reduction);
  using Cell = typename Reduction::Cell;
  static_assert(std::is_trivially_destructible_v<Cell>,
                "values go between ranks as bytes, so they must be plain data");
  const auto cells = static_cast<std::size_t>(reduction.cells());
  const std::size_t bytes = cells * sizeof(Cell);
  const detail::RankReduction<Reduction, Body> functor{{reduction, body}, static_cast<unsigned>(cells)};

  // This rank's value, and aligned room for the two that MPI asks to have joined.
  std::unique_ptr<Cell[]> values;
  detail::run_share<Body, void>(label, shares, range, bytes, [&](const auto& part) {
    values = std::make_unique<Cell[]>(3 * cells);
    const auto reduce = [&](auto&& result) {
      if constexpr (Reduction::is_exact) {
        glinda::parallel_reduce(label, part.any_order(), functor, result);
      } else {
        glinda::parallel_reduce(label, part, functor, result);
      }
    };
    if constexpr (Reduction::has_many_cells) {
      reduce(Kokkos::View<Cell*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>(values.get(), cells));
    } else {
      reduce(values[0]);
    }
  });
  shares.group().join(values.get(), bytes, [&](const void* earlier, void* later) {
    Cell* into = values.get() + cells;
    Cell* from = into + cells;
    std::memcpy(static_cast<void*>(into), earlier, bytes);
    std::memcpy(static_cast<void*>(from), later, bytes);
    reduction.join(body, into, from);
    std::memcpy(later, static_cast<const void*>(into), bytes);
  });
  reduction.store(body, values.get());
}

}  // namespace glinda::mpi
