// Loops that the host and a GPU may share. Try it with GLINDA_DEVICES=host,emulated.

#include <glinda/glinda.hpp>
#include <iostream>

namespace {

struct Collatz {
  struct State {
    std::int64_t value;
    std::int64_t steps;
  };

  glinda::WritesByRow<Kokkos::View<int*>> lengths;

  KOKKOS_FUNCTION static State start(int i) { return {i + 2, 0}; }

  KOKKOS_FUNCTION static bool step(State& state) {
    state.value = (state.value & 1) == 0 ? state.value >> 1 : 3 * state.value + 1;
    ++state.steps;
    return state.value != 1;
  }

  KOKKOS_FUNCTION void finish(int i, const State& state) const { lengths(i) = static_cast<int>(state.steps); }
};

void count_lengths(int n) {
  const Kokkos::View<int*> lengths("lengths", n);
  const Kokkos::View<int*> histogram("histogram", 8);
  glinda::parallel_steps("collatz", glinda::partition(n).anywhere(),
                         Collatz{glinda::writes(lengths).by_row()});

  const auto length = glinda::reads(lengths).by_row();
  const auto bins = glinda::accumulates(histogram);
  const auto tally = KOKKOS_LAMBDA(int i) { Kokkos::atomic_add(&bins(length(i) / 50), 1); };
  glinda::parallel_for("histogram", glinda::partition(n).anywhere(), tally);

  const auto counts = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), histogram);
  std::cout << counts(7) << " of the first " << n << " numbers take 350 steps or more\n";
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  count_lengths(100'000);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
