#include "tests/api/helpers.hpp"

namespace glinda::test {
namespace {

/// Counts the Collatz steps from i to 1. Its members differ in width, and stepping past the end would show.
struct Collatz {
  struct State {
    std::int64_t value;
    std::int16_t steps;
    bool ended;
  };

  Writes<Kokkos::View<int*>> lengths;

  KOKKOS_FUNCTION static State start(int i) { return {i, 0, false}; }

  KOKKOS_FUNCTION static bool step(State& state) {
    state.steps = static_cast<std::int16_t>(state.ended ? -9999 : state.steps + 1);
    state.value = state.value % 2 == 0 ? state.value / 2 : 3 * state.value + 1;
    state.ended = state.value == 1;
    return !state.ended;
  }

  KOKKOS_FUNCTION void finish(int i, const State& state) const { lengths(i) += state.steps; }
};

std::vector<int> collatz_lengths(int n) {
  std::vector<int> lengths(n);
  for (int i = 2; i < n; ++i) {
    for (std::int64_t value = i; value != 1; ++lengths[i]) value = value % 2 == 0 ? value / 2 : 3 * value + 1;
  }
  return lengths;
}

void check_collatz(int n) {
  const Kokkos::View<int*> lengths("lengths", n);
  glinda::parallel_steps("collatz", partition(Kokkos::RangePolicy<>(2, n)).anywhere(),
                         Collatz{writes(lengths)});
  ASSERT_EQ(cells_of(lengths), collatz_lengths(n));
}

TEST(Steps, EveryVariantGivesTheSameResults) {
  for (const int n : {2, 3, 33, 35, 1500}) in_every_variant({"lanes", "scalar"}, [n] { check_collatz(n); });
}

TEST(Steps, RunOnTheAccelerator) {
  for (const char* form : {"refill", "block-32"}) {
    for (const double share : {0.3, 1.0}) {
      configure({.devices = "host,emulated", .split = share, .variant = form});
      for (const int n : {3, 1500, 1500}) check_collatz(n);
      EXPECT_EQ(explain("collatz")->last_accelerator, "emulated");
    }
  }
}

TEST(Steps, TakeAPlainRange) {
  const Kokkos::View<int*> lengths("lengths", 100);
  glinda::parallel_steps(Kokkos::RangePolicy<>(2, 100), Collatz{writes(lengths)});
  EXPECT_EQ(cells_of(lengths), collatz_lengths(100));
}

}  // namespace
}  // namespace glinda::test
