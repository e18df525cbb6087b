#include "glinda/mpi/runtime/node_roles.hpp"

#include <algorithm>

#include "glinda/runtime/node_share.hpp"

namespace glinda::detail {

void assign_node_roles(Channel& channel, const KokkosServices& kokkos) {
  static int most_ranks = 0;
  const bool takes_role = channel.ranks() > most_ranks;
  int any_takes_role = takes_role ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &any_takes_role, 1, MPI_INT, MPI_LOR, channel.communicator());
  if (any_takes_role == 0) return;

  NodeShare role;
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(channel.communicator(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &role.rank);
  MPI_Comm_size(node, &role.ranks);
  MPI_Comm_free(&node);

  // A rank's kind depends on the accelerators that it has been dealt.
  std::vector<std::uint64_t> kinds;
  std::uint64_t kind = 0;
  channel.agree("making a Distribution", [&](Channel::Note&) {
    kinds.resize(channel.ranks());
    if (takes_role) share_node(role);
    kind = std::hash<std::string>{}(node_kind() + " x" + std::to_string(kokkos.host_threads()));
  });
  MPI_Allgather(&kind, 1, MPI_UINT64_T, kinds.data(), 1, MPI_UINT64_T, channel.communicator());
  if (!takes_role) return;
  role.writes_database = std::ranges::find(kinds, kind) - kinds.begin() == channel.rank();
  share_node(role);
  most_ranks = channel.ranks();
}

}  // namespace glinda::detail
