#include "apps/common/kokkos_session.hpp"

#include <Kokkos_Core.hpp>
#include <array>
#include <string>

namespace glinda::apps {

KokkosSession::KokkosSession() {
  // Kokkos would advise on OMP_PROC_BIND in every run. Its settings class differs by version; this does not.
  std::string program = "glinda";
  std::string quiet = "--kokkos-disable-warnings";
  std::array<char*, 3> arguments{program.data(), quiet.data(), nullptr};
  int count = 2;
  Kokkos::initialize(count, arguments.data());
}

KokkosSession::~KokkosSession() { Kokkos::finalize(); }

}  // namespace glinda::apps
