// Never reaches Kokkos::finalize.

#include <glinda/glinda.hpp>

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::View<double*, Kokkos::HostSpace> out("out", 100'000);
  const Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace> range(0, out.size());
  while (true) glinda::parallel_for("endless", range, [=](int i) { out(i) += 1; });
}
