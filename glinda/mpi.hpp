#pragma once

// Loops that span the ranks of an MPI communicator. Link glinda::mpi; docs/mpi.md is the manual.

#include "glinda/glinda.hpp"
#include "glinda/mpi/distribution.hpp"
#include "glinda/mpi/loops.hpp"
