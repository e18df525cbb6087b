#pragma once

#include <span>
#include <string_view>

#include "glinda/mpi/rank_group.hpp"
#include "glinda/mpi/runtime/channel.hpp"
#include "profiler/cost_profile.hpp"

namespace glinda::detail {

/// For each rank: the rows that it has, and those that it is to have.
struct Route {
  const std::vector<Range>& held;
  /// These do not overlap, unless every rank wants all.
  const std::vector<Range>& wanted;
};

/// Sends the rows of all `arrays` along the route, and returns the slowest rank's time. If it throws, rows
/// that a rank holds are as they were.
double transfer(Channel& channel, std::string_view call, std::span<const Rows> arrays, const Route& route,
                const KokkosServices& kokkos);

}  // namespace glinda::detail
