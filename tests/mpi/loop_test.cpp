#include <atomic>

#include "tests/mpi/ranks.hpp"

namespace glinda::test {
namespace {

KOKKOS_TEST(RankLoops, RunEveryElementOnceWhileTheSharesMove) {
  for (const int n : {0, 1, 2, 1000}) {
    Distribution shares(MPI_COMM_WORLD, n);
    const Kokkos::View<int*> visits("visits", n);
    const auto visit = KOKKOS_LAMBDA(int i) { visits(i) += churn(i, i < n / 8 ? 2000 : 1) > 0 ? 1 : 0; };
    for (int call = 0; call < 8; ++call) {
      mpi::parallel_for("visit", shares, n, visit);
      shares.rebalance(visits);
    }
    shares.gather(visits);
    EXPECT_EQ(cells_of(visits), std::vector<int>(n, 8));
    EXPECT_EQ(shares.share(shares.ranks() - 1).end, n);
    if (n == 1000 && shares.ranks() > 1) {
      EXPECT_GT(shares.balance().moves, 0);
    }
  }
}

struct CountDown {
  struct State {
    int left, steps;
  };
  WritesByRow<Kokkos::View<int*>> steps;

  KOKKOS_FUNCTION static State start(int i) { return {i, 0}; }
  KOKKOS_FUNCTION static bool step(State& state) { return state.steps++ < state.left; }
  KOKKOS_FUNCTION void finish(int i, const State& state) const { steps(i) += state.steps; }
};

TEST(RankLoops, SplitTheirShareOverTheirDevicesAndMoveDeclaredRows) {
  configure({.devices = "host,emulated", .split = 0.5});
  constexpr int n = 300;
  Distribution shares(MPI_COMM_WORLD, n);
  const Kokkos::View<int*> steps("steps", n);
  const CountDown stepper{writes(steps).by_row()};
  mpi::parallel_steps("count", shares, partition(n).anywhere(), stepper);
  EXPECT_GT(explain("count").value_or(Explanation{}).last_accelerator_elements, 0);
  EXPECT_EQ(shift_away_from(0, shares, [&] { return shares.rebalance(stepper); }), shares.ranks() > 1);
  mpi::parallel_steps("count", shares, partition(n).anywhere(), stepper);
  shares.gather(stepper);
  for (int i = 0; const int count : cells_of(steps)) EXPECT_EQ(count, 2 * ++i);
}

TEST(RankLoops, StartFromEqualCostsGivenAHint) {
  std::int64_t asked = 0;
  const Distribution shares(MPI_COMM_WORLD, 60'000, [&](std::int64_t i) {
    ++asked;
    return i < 600 ? 1000 : 0;
  });
  EXPECT_LE(asked, 60'000 / shares.ranks());
  EXPECT_NEAR(std::min<std::int64_t>(shares.share(0).end, 600), 600.0 / shares.ranks(), 30);
  EXPECT_EQ(shares.owner(shares.share().begin), shares.rank());
  EXPECT_EQ(shares.owner(59'999), shares.ranks() - 1);
}

TEST(RankLoops, KeepEqualSharesWithTuningOff) {
  configure({.tuning = Tuning::off});
  Distribution shares(MPI_COMM_WORLD, 600, [](std::int64_t i) { return i; });
  shares.run("wait",
             [&](mpi::Share) { std::this_thread::sleep_for(std::chrono::milliseconds(5 * shares.rank())); });
  EXPECT_FALSE(shares.rebalance());
  EXPECT_EQ(shares.share().size(), 600 / shares.ranks());
}

struct Doubled {};

/// Its join does not commute, and its final() may be applied only once.
struct Stretch {
  struct value_type {
    int first, end;
  };

  KOKKOS_FUNCTION static void init(value_type& run) { run = {-1, -1}; }
  KOKKOS_FUNCTION static void join(value_type& run, const value_type& next) {
    if (next.first >= 0)
      run = run.first < 0 ? next : value_type{run.first, run.end == next.first ? next.end : -1};
  }
  KOKKOS_FUNCTION static void final(value_type& run) { run.end *= 10; }
  KOKKOS_FUNCTION void operator()(Doubled /*tag*/, int i, value_type& run) const {
    join(run, {2 * i, 2 * i + 2});
  }
};

struct Remainders {
  using value_type = int[];
  int value_count = 3;

  KOKKOS_FUNCTION void operator()(int i, int* counts) const { ++counts[i % 3]; }
};

KOKKOS_TEST(RankReductions, SpanTheRanks) {
  for (const Tuning tuning : {Tuning::adapt, Tuning::off}) {
    configure({.tuning = tuning});
    for (const int n : {1, 100}) {
      Distribution shares(MPI_COMM_WORLD, n);
      double sum = 0;
      int least = 0;
      const auto both = KOKKOS_LAMBDA(int i, double& part, int& low) {
        part += i + 1;
        low = 7 - i < low ? 7 - i : low;
      };
      mpi::parallel_reduce("both", shares, n, both, sum, Kokkos::Min<int>(least));
      EXPECT_EQ(sum, n * (n + 1) / 2);
      EXPECT_EQ(least, 8 - n);

      std::array<int, 3> counts{};
      mpi::parallel_reduce("array", shares, local(shares.share().size()), Remainders{}, counts.data());
      EXPECT_EQ(counts[0] + counts[1] + counts[2], n);
      EXPECT_GE(counts[0], std::min(n, 34));
    }
  }
}

TEST(RankReductions, ShowABodyTheBestSoFar) {
  constexpr int n = 90'000;
  Distribution shares(MPI_COMM_WORLD, n);
  std::atomic<int> improved = 0;
  const auto body = [&](std::int64_t i, double& most) {
    const auto value = static_cast<double>(i * i % 5003);
    if (value > most) most = value, ++improved;
  };
  double expected = 0;
  for (int i = 0; i < n; ++i) body(i, expected);
  double most = 0;
  improved = 0;
  mpi::parallel_reduce("most", shares, HostRange(0, n), body, Kokkos::Max<double, Host>(most));
  EXPECT_EQ(most, expected);
  EXPECT_LT(improved, shares.share().size() / 12);
}

TEST(RankReductions, JoinInOrderAndFinishOnce) {
  for (const int n : {1, 500}) {
    Distribution shares(MPI_COMM_WORLD, n);
    Stretch::value_type run{};
    mpi::parallel_reduce("run", shares, Kokkos::RangePolicy<Host, Doubled>(0, n), Stretch{}, run);
    EXPECT_EQ(run.first, 0);
    EXPECT_EQ(run.end, 20 * n);
  }
}

}  // namespace
}  // namespace glinda::test
