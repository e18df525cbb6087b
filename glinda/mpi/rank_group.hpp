#pragma once

// The boundary between the templates of glinda::mpi and its compiled part, which needs no Kokkos.

#include <mpi.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "glinda/detail/declaration.hpp"
#include "glinda/mpi/kokkos_services.hpp"
#include "glinda/mpi/rank_error.hpp"

namespace glinda::mpi {

/// In place of a root: the result goes to all ranks.
inline constexpr int every_rank = -1;

/// The elements [begin, end).
struct Share {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  std::int64_t size() const { return end - begin; }
  bool operator==(const Share&) const = default;
};

/// Why the shares are as they are. It is the same on all ranks.
struct Balance {
  /// How often rebalance() has compared the ranks, and how often it has changed the shares.
  std::int64_t reviews = 0;
  std::int64_t moves = 0;
  /// As predicted at the last review: a mean call with the shares of that time, one with the best shares,
  /// and moving the data between the two.
  double seconds = 0;
  double best_seconds = 0;
  double move_seconds = 0;
  /// Each rank's part of the throughput of all.
  std::vector<double> throughputs;
};

}  // namespace glinda::mpi

namespace glinda::detail {

/// An array whose first index is an element's.
struct Rows {
  /// Only its address, sizes, strides and place are set.
  Declaration memory;
  std::string name;
  /// Set if it holds only this rank's share. It makes a like array of so many rows, whose `adopt` then
  /// puts it in this one's place.
  std::function<Rows(std::int64_t count)> resized;
  std::function<void()> adopt;
};

/// Adds the arrays that a call is to move.
using ListsRows = FunctionRef<void(std::vector<Rows>&)>;

/// Adds the arrays of the by_row() handles among `handles`, and throws if there is none.
void list_declared_rows(Declares handles, bool only_written, std::vector<Rows>& rows);

/// The ranks that share some elements. Distribution describes its calls.
class RankGroup {
 public:
  RankGroup(MPI_Comm communicator, std::int64_t size, const std::function<double(std::int64_t)>& cost,
            const KokkosServices& kokkos);
  RankGroup(RankGroup&& other) noexcept;
  RankGroup& operator=(RankGroup&& other) noexcept;
  ~RankGroup();

  int rank() const;
  int ranks() const;
  std::int64_t size() const;
  mpi::Share share(int rank) const;
  int owner(std::int64_t element) const;
  const mpi::Balance& balance() const;

  void together(FunctionRef<void()> step);
  /// Times `work`. If that is `one_loop` of Glinda's over the share, its elements may be timed too.
  /// `value_bytes` must be alike on all ranks.
  void run(std::string_view label, bool one_loop, std::size_t value_bytes, FunctionRef<void()> work);
  /// Leaves in `value` that of all ranks, in their order. `join(earlier, later)` puts its result in `later`.
  void join(void* value, std::size_t bytes, FunctionRef<void(const void* earlier, void* later)> join);

  bool rebalance(ListsRows list);
  void gather(int root, ListsRows list);
  /// As gather(), for one array that has any number of rows on each rank.
  void collect(int root, ListsRows list);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace glinda::detail
