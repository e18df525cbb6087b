#pragma once

// A body may skip work that cannot beat its value, and must then see more than its own short leaf. Starting a
// leaf from the best of earlier ones changes no result, since the join prefers those on a tie anyway.

#include <algorithm>
#include <cstdint>

#include "glinda/detail/reduction.hpp"

namespace glinda::detail {

/// Says which parts of a reduction's value are a best element, and carries those to another value.
template <class Reduction>
struct BestOf {
  static constexpr bool exists = false;
  static constexpr bool has_place = false;

  template <class Cell>
  static void carry(Cell& /*into*/, const Cell& /*from*/) {}
};

template <bool with_place>
struct WholeValueIsBest {
  static constexpr bool exists = true;
  static constexpr bool has_place = with_place;

  template <class Cell>
  static void carry(Cell& into, const Cell& from) {
    into = from;
  }
};

template <class Tag, class... Types>
struct BestOf<ReducerReduction<Tag, Kokkos::Min<Types...>>> : WholeValueIsBest<false> {};
template <class Tag, class... Types>
struct BestOf<ReducerReduction<Tag, Kokkos::Max<Types...>>> : WholeValueIsBest<false> {};
template <class Tag, class... Types>
struct BestOf<ReducerReduction<Tag, Kokkos::MinMax<Types...>>> : WholeValueIsBest<false> {};
template <class Tag, class... Types>
struct BestOf<ReducerReduction<Tag, Kokkos::MinLoc<Types...>>> : WholeValueIsBest<true> {};
template <class Tag, class... Types>
struct BestOf<ReducerReduction<Tag, Kokkos::MaxLoc<Types...>>> : WholeValueIsBest<true> {};
template <class Tag, class... Types>
struct BestOf<ReducerReduction<Tag, Kokkos::MinMaxLoc<Types...>>> : WholeValueIsBest<true> {};

template <class Tag, class First, class Rest>
struct BestOf<CombinedReduction<Tag, First, Rest>> {
  static constexpr bool exists = BestOf<First>::exists || BestOf<Rest>::exists;
  /// Not worth keeping the other results in memory for.
  static constexpr bool has_place = false;

  template <class Cell>
  static void carry(Cell& into, const Cell& from) {
    BestOf<First>::carry(into.first, from.first);
    BestOf<Rest>::carry(into.rest, from.rest);
  }
};

/// What one worker's leaves start from. It changes only between runs of leaves, so that the processor can
/// overlap those of one run. Each run may be twice as long as the last.
template <class Reducer>
class RunningBest {
 public:
  using Cell = typename Reducer::Cell;

  /// Returns where a run that begins at `leaf`, and could go on to `end`, is to stop.
  std::int64_t begin_run(const Reducer& reducer, std::int64_t leaf, std::int64_t end) {
    if (leaf < known_until_) {
      reducer.init(&start_);
      length_ = 1;
    }
    known_until_ = std::min(end, leaf + length_);
    length_ += known_until_ - leaf;
    return known_until_;
  }

  const Cell& start() const { return start_; }

  /// Takes a value that covers no leaf beyond the run.
  void note(const Reducer& reducer, Cell* value) {
    Cell joined = start_;
    reducer.join(&joined, value);
    Reducer::Best::carry(start_, joined);
  }

 private:
  Cell start_{};
  std::int64_t known_until_ = INT64_MAX;
  std::int64_t length_ = 1;
};

}  // namespace glinda::detail
