// The program that the tuning benchmark tunes. Usage: bench-tuning-child WORKLOAD CALLS
// Prints the seconds that each call took.

#include <iostream>

#include "benchmarks/workloads.hpp"

namespace glinda::bench {
namespace {

template <class Body>
std::function<void()> one_word(const Body& body) {
  return [body] { glinda::parallel_for("loop", HostRange(0, body.size()), body); };
}

std::function<void()> hinted(const Lengths& body) {
  return
      [body] { glinda::parallel_for("loop", partition(HostRange(0, body.size())).cost(body.lengths), body); };
}

std::function<void()> transposition() {
  const Kokkos::View<double**, Kokkos::HostSpace> from("from", 1024, 1024);
  const Kokkos::View<double**, Kokkos::HostSpace> to("to", 1024, 1024);
  return [=] {
    glinda::parallel_for("loop", Kokkos::MDRangePolicy<Host, Kokkos::Rank<2>>({0, 0}, {1024, 1024}),
                         [=](int i, int j) { to(i, j) = from(j, i); });
  };
}

std::function<void()> make_call(const std::string& name) {
  std::mt19937 random(7);
  if (name == "narrow-peak") return one_word(Peak{500'000, 100'000, 6, 2, 2'500'000});
  if (name == "giant") return one_word(Peak{50'000, 49'000, 1, 200, 7'000'000});
  if (name == "ramp")
    return one_word(Lengths{generate<int>("lengths", 30'000, [](Index i) { return i / 30; })});
  if (name == "long-hinted")
    return hinted(
        {generate<int>("lengths", 20'000, [&](Index i) { return 300 * pareto(random, 1.5, 1e4)(i); })});
  if (name == "many-short-hinted")
    return hinted({generate<int>("lengths", 10'000'000, pareto(random, 1.5, 1000))});
  if (name == "short-hinted") return hinted({generate<int>("lengths", 300'000, pareto(random, 1.2, 300))});
  if (name == "transposition") return transposition();
  throw std::invalid_argument("there is no workload " + name);
}

}  // namespace
}  // namespace glinda::bench

int main(int argc, char** argv) try {
  using namespace glinda::bench;
  if (argc != 3) throw std::invalid_argument("usage: bench-tuning-child WORKLOAD CALLS");
  const glinda::apps::KokkosSession kokkos;
  const std::function<void()> call = make_call(argv[1]);
  for (int calls = std::stoi(argv[2]); calls > 0; --calls) std::cout << seconds_of(call) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
