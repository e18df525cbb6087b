// A loop that spans MPI ranks. Try it with: mpirun -n 2 example-cluster

#include <glinda/mpi.hpp>
#include <iostream>

namespace {

KOKKOS_FUNCTION int count_divisors(int number) {
  int found = 0;
  for (int d = 1; d <= number; ++d) found += number % d == 0 ? 1 : 0;
  return found;
}

/// Every rank has room for all rows, and the body counts from the loop's first element.
void with_whole_views(int n) {
  glinda::mpi::Distribution shares(MPI_COMM_WORLD, n);
  const Kokkos::View<int*> total("total", n);
  const auto add = KOKKOS_LAMBDA(int i) { total(i) += count_divisors(i); };
  for (int step = 0; step < 5; ++step) {
    glinda::mpi::parallel_for("divisors", shares, n, add);  // was glinda::parallel_for("divisors", n, add)
    shares.rebalance(total);
  }
  shares.gather(total);

  const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), total);
  if (shares.rank() == 0) std::cout << n - 1 << " has " << on_host(n - 1) / 5 << " divisors\n";
}

/// Each rank holds only its own rows, and the body counts from the rank's first element.
void with_local_views(int n) {
  using glinda::mpi::local;
  glinda::mpi::Distribution shares(MPI_COMM_WORLD, n, [](std::int64_t i) { return i; });
  Kokkos::View<int*> total("total", shares.share().size());
  std::int64_t sum = 0;
  for (int step = 0; step < 5; ++step) {
    const int first = shares.share().begin;
    const auto add = KOKKOS_LAMBDA(int i, std::int64_t& part) {
      part += total(i) += count_divisors(first + i);
    };
    glinda::mpi::parallel_reduce("divisors", shares, local(total.size()), add, sum);
    shares.rebalance(local(total));
  }
  if (shares.rank() == 0)
    std::cout << "the numbers below " << n << " have " << sum / 5 << " divisors in all\n";
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int status = 0;
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    with_whole_views(5041);
    with_local_views(5041);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    status = 1;
  }
  MPI_Finalize();
  return status;
}
