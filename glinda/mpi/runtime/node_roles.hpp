#pragma once

#include "glinda/mpi/rank_group.hpp"
#include "glinda/mpi/runtime/channel.hpp"

namespace glinda::detail {

/// Has the ranks of each node divide its accelerators, and one rank of each kind write the tuning database.
/// A process keeps the role that it has in the largest communicator so far.
void assign_node_roles(Channel& channel, const KokkosServices& kokkos);

}  // namespace glinda::detail
