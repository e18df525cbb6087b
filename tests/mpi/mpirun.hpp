#pragma once

#include <unistd.h>

#include <string>

namespace glinda::test {

/// The start of a shell command that runs a program on ranks of one thread each. They talk through shared
/// memory and loopback alone.
inline std::string mpirun(int ranks) {
  return "'" GLINDA_MPIRUN "' -n " + std::to_string(ranks) + (geteuid() == 0 ? " --allow-run-as-root" : "") +
         " --oversubscribe --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo"
         " -x OMP_NUM_THREADS=1 -x KOKKOS_NUM_THREADS=1 ";
}

}  // namespace glinda::test
