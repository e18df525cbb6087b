// A Kokkos program that knows nothing of Glinda, for glinda-tune discover.

#include <Kokkos_Core.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  constexpr int n = 1000;
  const Kokkos::View<double*, Kokkos::HostSpace> out("out", n);
  for (const bool skewed : {true, false}) {
    Kokkos::parallel_for(skewed ? "skewed" : "even",
                         Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, n), [=](int i) {
                           const int rounds = !skewed ? 10'000 : i == 0 ? 30'000'000 : 1;
                           for (int round = 0; round < rounds; ++round) out(i) = out(i) * 0.999 + 0.5;
                         });
  }
}
