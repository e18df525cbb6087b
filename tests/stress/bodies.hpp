#pragma once

// One computation, written for each of Glinda's calls, so that one serial loop can check them all.

#include "glinda/glinda.hpp"

namespace glinda::stress {

using Index = std::int64_t;
using Host = Kokkos::DefaultHostExecutionSpace;
using Team = Kokkos::TeamPolicy<Host>::member_type;
template <class Value>
using HostView = Kokkos::View<Value*, Kokkos::HostSpace>;

inline constexpr Index bin_count = 7;

KOKKOS_INLINE_FUNCTION Index value_of_item(Index item, Index salt) { return (item * 7919 + salt) % 1009 + 1; }

/// An element adds to each kind of written data, so one that runs twice or never shows in all of them.
struct Element {
  ReadsUnchanging<HostView<Index>> offsets;
  ReadsByRow<HostView<Index>> salts;
  WritesByRow<HostView<Index>> rows;
  Writes<HostView<Index>> mirrored;
  Accumulates<HostView<Index>> bins;
  Index end;

  KOKKOS_FUNCTION Index item(Index i, Index k) const { return value_of_item(k, salts(i)); }

  KOKKOS_FUNCTION void finish(Index i, Index sum) const {
    rows(i) += sum + 1;
    if (i % 3 != 0) mirrored(end - 1 - i) += sum + 1;
    Kokkos::atomic_add(&bins(i % bin_count), sum + 1);
  }

  KOKKOS_FUNCTION Index run(Index i) const {
    Index sum = 0;
    for (Index k = offsets(i); k < offsets(i + 1); ++k) sum += item(i, k);
    finish(i, sum);
    return sum;
  }

  KOKKOS_FUNCTION void operator()(Index i) const { run(i); }
};

/// The sums are whole numbers under 2^53, and so exact in any order even as doubles.
template <class Value>
struct Sum {
  Element element;
  KOKKOS_FUNCTION void operator()(Index i, Value& total) const {
    total += static_cast<Value>(element.run(i));
  }
};

struct Scan {
  Element element;
  KOKKOS_FUNCTION void operator()(Index i, Index& count, bool is_final) const {
    if (is_final) element.run(i);
    ++count;
  }
};

struct Stepper {
  struct State {
    Index item, end, salt, sum;
  };
  Element element;

  KOKKOS_FUNCTION State start(Index i) const {
    return {element.offsets(i), element.offsets(i + 1), element.salts(i), 0};
  }
  KOKKOS_FUNCTION static bool step(State& state) {
    state.sum += state.item < state.end ? value_of_item(state.item, state.salt) : 0;
    return ++state.item < state.end;
  }
  KOKKOS_FUNCTION void finish(Index i, const State& state) const { element.finish(i, state.sum); }
};

struct Items : Element {
  using value_type = Index;
  KOKKOS_FUNCTION Index offset(Index i) const { return offsets(i); }
};

struct Ranges {
  Element element;
  void operator()(Index begin, Index end) const {
    for (Index i = begin; i < end; ++i) element(i);
  }
};

/// Lays the elements out in rows of `width`.
struct Grid {
  static constexpr Index width = 37;
  Element element;
  Index begin;

  KOKKOS_FUNCTION void operator()(Index row, Index column, double& total) const {
    const Index i = begin + row * width + column;
    if (i < element.end) total += static_cast<double>(element.run(i));
  }
};

/// A team to each row of the grid.
struct Teams {
  Grid grid;

  KOKKOS_FUNCTION void operator()(const Team& team, double& total) const {
    for (Index column = team.team_rank(); column < Grid::width; column += team.team_size())
      grid(team.league_rank(), column, total);
  }
};

/// A reduction's body as a plain loop's.
template <class Body>
struct Unsummed {
  Body body;

  template <class... Arguments>
  KOKKOS_FUNCTION void operator()(const Arguments&... arguments) const {
    double unused = 0;
    body(arguments..., unused);
  }
};

}  // namespace glinda::stress
