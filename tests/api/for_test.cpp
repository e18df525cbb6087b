#include <Kokkos_Random.hpp>
#include <Kokkos_ScatterView.hpp>
#include <atomic>
#include <cmath>
#include <numeric>
#include <thread>

#include "tests/api/helpers.hpp"

namespace glinda::test {
namespace {

using testing::Each;

struct Once {};
struct Twice {};

struct Counter {
  Kokkos::View<int*> hits;

  KOKKOS_FUNCTION void operator()(int i) const { hits(i) += 1; }
  KOKKOS_FUNCTION void operator()(Once /*tag*/, int i) const { hits(i) += 1; }
  KOKKOS_FUNCTION void operator()(const Twice& /*tag*/, int i) const { hits(i) += 2; }
};

TEST(For, AcceptsWhatKokkosAccepts) {
  in_every_variant({"in-order"}, [] {
    constexpr int n = 1000;
    const Counter counter{Kokkos::View<int*>("hits", n)};
    const std::string label = "label";
    glinda::parallel_for(n, counter);
    glinda::parallel_for(label, std::size_t{n}, counter);
    glinda::parallel_for(n, counter, "label last");
    glinda::parallel_for("tag", Kokkos::RangePolicy<Once>(0, n), counter);
    glinda::parallel_for("tag", Kokkos::RangePolicy<Twice, Kokkos::IndexType<short>>(0, n), counter);
    glinda::parallel_for("instance", Kokkos::RangePolicy<>(Kokkos::DefaultExecutionSpace(), 0, n), counter);
    glinda::parallel_for(
        "dynamic", Kokkos::RangePolicy<Kokkos::Schedule<Kokkos::Dynamic>>(0, n).set_chunk_size(7), counter);
    glinda::parallel_for(
        "require",
        Kokkos::Experimental::require(Kokkos::RangePolicy<>(0, n),
                                      Kokkos::Experimental::WorkItemProperty::HintLightWeight),
        counter);
    glinda::parallel_for("partition", partition(n), counter);
    EXPECT_THAT(cells_of(counter.hits), Each(10));
  });
}

KOKKOS_TEST(For, RunsAnyRangeExactlyOnce) {
  using Signed = Kokkos::RangePolicy<Kokkos::IndexType<int>>;
  for (const auto& [begin, end] : {std::pair(0, 0), {5, 5}, {7, 8}, {-300, -100}, {-499, 500}}) {
    const Kokkos::View<int*> hits("hits", 1000);
    for (int call = 0; call < 20; ++call) {
      glinda::parallel_for(
          "range", Signed(begin, end), KOKKOS_LAMBDA(int i) { hits(i + 500) += 1; });
    }
    std::vector<int> expected(1000);
    std::fill(expected.begin() + 500 + begin, expected.begin() + 500 + end, 20);
    EXPECT_EQ(cells_of(hits), expected);
  }
}

KOKKOS_TEST(For, FollowsASizeThatChangesEveryCall) {
  for (int call = 0; call < 60; ++call) {
    const int n = 2100 + call * 977 % 1900;
    const Kokkos::View<int*> hits("hits", n);
    glinda::parallel_for(
        "size", n, KOKKOS_LAMBDA(int i) { hits(i) += churn(1, i < n / 50 ? 500 : 0) > 0 ? 1 : 0; });
    ASSERT_THAT(cells_of(hits), Each(1));
  }
}

KOKKOS_TEST(For, AnyHintIsHarmless) {
  constexpr int n = 20'001;
  const Kokkos::View<double*> costs("costs", n);
  const Kokkos::View<int*> hits("hits", n);
  Kokkos::parallel_for(
      n, KOKKOS_LAMBDA(int i) {
        costs(i) = i % 7 == 0 ? NAN : i % 7 == 1 ? -1e300 : i % 7 == 2 ? HUGE_VAL : i % 100;
      });
  const auto hit = KOKKOS_LAMBDA(int i) { hits(i) += 1; };
  const auto free = KOKKOS_LAMBDA(int /*i*/) { return 0; };
  in_every_variant({"in-order", "sorted", "sorted-warps"}, [&] {
    Kokkos::deep_copy(hits, 0);
    glinda::parallel_for("view", partition(n).cost(costs), hit);
    glinda::parallel_for("function", partition(n).cost(free), hit);
    ASSERT_THAT(cells_of(hits), Each(2));
  });
}

TEST(For, TheSortedFormRunsEqualCostsTogether) {
  configure({.variant = "one-thread,sorted"});
  std::vector<std::int64_t> order;
  glinda::parallel_for("sorted", partition(HostRange(10, 16)).cost([](std::int64_t i) { return i % 3; }),
                       [&](std::int64_t i) { order.push_back(i); });
  EXPECT_THAT(order, testing::ElementsAre(12, 15, 10, 13, 11, 14));
}

template <Kokkos::Iterate direction>
void check_tiles() {
  using Rank3 = Kokkos::MDRangePolicy<Kokkos::Rank<3, direction, direction>, Kokkos::IndexType<int>>;
  const Kokkos::View<int***> hits("hits", 37, 5, 41);
  const auto hit = KOKKOS_LAMBDA(int i, int j, int k) { hits(i - 3, j, k - 1) += 1; };
  in_every_variant({"rows", "square-tiles", "given-tiles"}, [&] {
    Kokkos::deep_copy(hits, 0);
    glinda::parallel_for("tiles", Rank3({3, 0, 1}, {40, 5, 42}, {4, 2, 8}), hit);
    glinda::parallel_for("empty", Rank3({3, 0, 1}, {40, 0, 42}), hit);
    ASSERT_THAT(cells_of(hits), Each(1));
  });
}

TEST(For, CoversAnMDRangeInEveryTiling) {
  check_tiles<Kokkos::Iterate::Left>();
  check_tiles<Kokkos::Iterate::Right>();
}

KOKKOS_TEST(For, KeepsAtomicsTokensPoolsAndScatterViewsWorking) {
  constexpr int n = 5000;
  const Kokkos::Experimental::UniqueToken<Kokkos::DefaultExecutionSpace> token;
  const Kokkos::Random_XorShift64_Pool<> pool(1);
  const Kokkos::View<int*> by_token("by token", token.size());
  Kokkos::View<int*> scattered("scattered", 4);
  const Kokkos::View<int> atomic("atomic");
  Kokkos::Experimental::ScatterView<int*> scatter(scattered);
  const auto body = KOKKOS_LAMBDA(int /*i*/) {
    const int id = token.acquire();
    by_token(id) += 1;
    token.release(id);
    auto generator = pool.get_state();
    scatter.access()(generator.urand(4)) += 1;
    pool.free_state(generator);
    Kokkos::atomic_add(&atomic(), 1);
  };
  int calls = 0;
  in_every_variant({"in-order"}, [&] {
    glinda::parallel_for("facilities", n, body);
    ++calls;
  });
  Kokkos::Experimental::contribute(scattered, scatter);
  for (const std::vector<int>& counts : {cells_of(by_token), cells_of(scattered), cells_of(atomic)}) {
    EXPECT_EQ(std::reduce(counts.begin(), counts.end()), calls * n);
  }
}

TEST(For, SubviewsInTheBodyCountNoReferences) {
  const HostView<int**> matrix("matrix", 100, 4);
  std::atomic<int> most = 0;
  const auto body = [matrix, &most](std::int64_t i) {
    const auto row = Kokkos::subview(matrix, i, Kokkos::ALL);
    most = std::max<int>(most, row.use_count());
  };
  glinda::parallel_for("subviews", HostRange(0, 100), body);
  EXPECT_LE(most, matrix.use_count());
}

TEST(For, ACallInsideAKernelRunsSerially) {
  const HostView<int**> hits("hits", 40, 50);
  const auto outer = [&](std::int64_t i) {
    const auto thread = std::this_thread::get_id();
    glinda::parallel_for("inner", HostRange(0, 50), [&](std::int64_t j) {
      hits(i, j) += std::this_thread::get_id() == thread ? 1 : 100;
    });
  };
  Kokkos::parallel_for(HostRange(0, 40), outer);
  for (int call = 0; call < 9; ++call) glinda::parallel_for("outer", HostRange(0, 40), outer);
  EXPECT_THAT(cells_of(hits), Each(10));
}

KOKKOS_TEST(Scan, IsPassedOn) {
  const Kokkos::View<int*> starts("starts", 5);
  const auto body = KOKKOS_LAMBDA(int i, int& sum, bool last) {
    if (last) starts(i) = sum;
    sum += i;
  };
  int total = 0;
  glinda::parallel_scan("scan", 5, body, total);
  EXPECT_EQ(total, 10);
  Kokkos::deep_copy(starts, 0);
  glinda::parallel_scan(Kokkos::RangePolicy<>(0, 5), body);
  EXPECT_THAT(cells_of(starts), testing::ElementsAre(0, 0, 1, 3, 6));
}

TEST(For, CutsALongClaimAtARoundIndex) {
  for (const std::int64_t first : {-37, 0, 5}) {
    const detail::RangeDomain<std::int64_t, false> domain(HostRange(first, 2000));
    for (std::int64_t begin = 0; begin < 40; ++begin) {
      std::int64_t next = first + begin;
      domain.in_order(begin, 1000, [&](const auto& loop) {
        const std::int64_t from = next;
        loop([&](std::int64_t i) { next += i == next ? 1 : 10'000; });
        EXPECT_TRUE(next - from < 16 || from % 16 == 0);
      });
      EXPECT_EQ(next, first + 1000);
    }
  }
}

}  // namespace
}  // namespace glinda::test
