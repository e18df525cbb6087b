#pragma once

// A flyover on the ranks of an MPI job. These functions exist only in a build with MPI.

#include <functional>

#include "kernels/flyover/crew.hpp"

namespace glinda::acoustic {

/// True if mpirun or its like has started this process. It tells without the cost of starting MPI.
bool is_mpi_launch();

/// Starts MPI and Kokkos, has each rank `read` the job, and has them `run` it together. If any rank fails,
/// all stop, and the first throws.
void run_on_ranks(const std::function<flyover::Job(bool is_first)>& read,
                  const std::function<void(const flyover::Job&, flyover::Crew&)>& run);

}  // namespace glinda::acoustic
