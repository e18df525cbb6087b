// From a Kokkos loop to a tuned one, by changing one word. docs/tutorial.md walks through this file.

#include <glinda/glinda.hpp>
#include <iostream>

namespace {

void count_divisors(int n) {
  const Kokkos::View<int*> divisors("divisors", n);
  const auto count = KOKKOS_LAMBDA(int i) {
    int found = 0;
    for (int d = 1; d <= i; ++d) found += i % d == 0 ? 1 : 0;
    divisors(i) = found;
  };
  Kokkos::parallel_for("divisors", n, count);  // before: the last thread has the most to do
  glinda::parallel_for("divisors", n, count);  // after

  const auto cost = KOKKOS_LAMBDA(int i) { return i; };
  glinda::parallel_for("hinted", glinda::partition(n).cost(cost), count);

  int most = 0;
  glinda::parallel_reduce(
      "most", n, KOKKOS_LAMBDA(int i, int& value) { value = divisors(i) > value ? divisors(i) : value; },
      Kokkos::Max<int>(most));
  std::cout << "Below " << n << ", a number has at most " << most << " divisors\n";
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  count_divisors(4000);
  if (const auto explanation = glinda::explain("divisors")) std::cout << *explanation;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
