// Compiled by the loops benchmark, with and without PLAIN_KOKKOS.

#include <Kokkos_Core.hpp>

#ifdef PLAIN_KOKKOS
namespace loops = Kokkos;
#else
#include <glinda/glinda.hpp>
namespace loops = glinda;
#endif

using Vector = Kokkos::View<double*>;
using Matrix = Kokkos::View<double**>;
using Team = Kokkos::TeamPolicy<>::member_type;

/// Counts, ranges, a tile and a team loop, in about the proportions of real programs.
double ten_loops(int n, const Vector& x, const Vector& y, const Matrix& a) {
  loops::parallel_for(
      "fill", n, KOKKOS_LAMBDA(int i) { x(i) = i; });
  loops::parallel_for(
      "axpy", n, KOKKOS_LAMBDA(int i) { y(i) += 2 * x(i); });
  loops::parallel_for(
      "clamp", n, KOKKOS_LAMBDA(int i) { y(i) = y(i) < 0 ? 0 : y(i); });
  loops::parallel_for(
      "smooth", Kokkos::RangePolicy<>(1, n - 1), KOKKOS_LAMBDA(int i) { x(i) = (y(i - 1) + y(i + 1)) / 2; });
  loops::parallel_for(
      "diagonal", Kokkos::RangePolicy<>(0, n), KOKKOS_LAMBDA(int i) { a(i, i) += x(i); });
  loops::parallel_for(
      "triangle", Kokkos::RangePolicy<>(0, n), KOKKOS_LAMBDA(int i) {
        for (int j = 0; j < i; ++j) y(i) += a(i, j) * x(j);
      });
  loops::parallel_for(
      "outer", Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {n, n}),
      KOKKOS_LAMBDA(int i, int j) { a(i, j) = x(i) * y(j); });
  loops::parallel_for(
      "rows", Kokkos::TeamPolicy<>(n, Kokkos::AUTO), KOKKOS_LAMBDA(const Team& team) {
        const int i = team.league_rank();
        loops::parallel_for(Kokkos::TeamThreadRange(team, n), [&](int j) { a(i, j) *= y(i); });
      });
  double dot = 0;
  loops::parallel_reduce(
      "dot", n, KOKKOS_LAMBDA(int i, double& sum) { sum += x(i) * y(i); }, dot);
  double largest = 0;
  loops::parallel_reduce(
      "largest", n, KOKKOS_LAMBDA(int i, double& most) { most = x(i) > most ? x(i) : most; },
      Kokkos::Max<double>(largest));
  return dot + largest;
}
