#pragma once

#include "glinda/mpi/rows.hpp"

namespace glinda::mpi {

/// Gives each rank of a communicator one range of `size` elements, and learns from the loops that run on it
/// how they are best divided. The shares change only in rebalance().
///
/// All but the const members are collective: every rank must make the same calls in the same order. If one
/// fails on any rank, it throws RankError on all.
class Distribution {
 public:
  /// MPI and Kokkos must be initialised. The first shares are of equal size, or, if `cost(i)` gives element
  /// i's cost in any unit, of equal cost. Each rank calls `cost` here, on the host, for an equal block.
  Distribution(MPI_Comm communicator, std::int64_t size, const std::function<double(std::int64_t)>& cost = {})
      : group_(communicator, size, cost, detail::kokkos_services()) {}

  int rank() const { return group_.rank(); }
  int ranks() const { return group_.ranks(); }
  std::int64_t size() const { return group_.size(); }
  /// Shares follow one another in the order of the ranks. Any may be empty.
  Share share() const { return group_.share(rank()); }
  Share share(int of_rank) const { return group_.share(of_rank); }
  int owner(std::int64_t element) const { return group_.owner(element); }
  const Balance& balance() const { return group_.balance(); }

  /// Changes the shares if the time to be gained outweighs moving `data`, and then moves its rows to their
  /// new ranks and returns true. Each of `data` is a View, a vector or a span with a row for every element;
  /// local(view) or local(vector); or a handle or loop body, which stands for its by_row() Views.
  template <class... Data>
  bool rebalance(Data&&... data) {
    return group_.rebalance([&]([[maybe_unused]] std::vector<detail::Rows>& rows) {
      (detail::list_rows(data, false, rows), ...);
    });
  }

  /// Copies each row of `data` from its rank to all others. A loop body stands for what it writes by_row().
  template <class... Data>
  void gather(Data&&... data) {
    gather_on(every_rank, data...);
  }

  template <class... Data>
  void gather_on(int root, Data&&... data) {
    static_assert((!detail::is_local<std::decay_t<Data>> && ...), "use gathered() for a local View");
    group_.gather(root, [&](std::vector<detail::Rows>& rows) { (detail::list_rows(data, true, rows), ...); });
  }

  /// A new View with the rows of all ranks' local ones. Ranks other than `root` get one without rows.
  template <class... Properties>
  Kokkos::View<Properties...> gathered(const Kokkos::View<Properties...>& local_view, int root = every_rank) {
    auto all = local_view;
    group_.gather(root, [&](std::vector<detail::Rows>& rows) {
      rows.push_back(detail::local_rows_of(local_view, all));
    });
    return all;
  }

  /// All ranks' values, of which each may have any number, in the order of the ranks.
  template <class Value>
  std::vector<Value> collect(const std::vector<Value>& values, int root = every_rank) {
    std::vector<Value> all;
    group_.collect(
        root, [&](std::vector<detail::Rows>& rows) { rows.push_back(detail::local_rows_of(values, all)); });
    return all;
  }

  /// Calls `work(share())`, which may be any code, and counts its time as a loop's.
  template <class Work>
  void run(std::string_view label, const Work& work) {
    group_.run(label, false, 0, [&] {
      work(share());
      Kokkos::fence();
    });
  }

  /// Calls `step()`, such as reading a file, so that what it throws on one rank stops all.
  template <class Step>
  void together(const Step& step) {
    group_.together([&step] { step(); });
  }

  /// For Glinda's own loops.
  detail::RankGroup& group() { return group_; }

 private:
  detail::RankGroup group_;
};

}  // namespace glinda::mpi
