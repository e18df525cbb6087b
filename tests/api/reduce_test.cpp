#include <atomic>
#include <cmath>

#include "tests/api/helpers.hpp"

namespace glinda::test {
namespace {

/// Spans 16 decimal orders, so that any change in the order of a sum shows in its bits.
KOKKOS_INLINE_FUNCTION double wild_term(std::int64_t i) {
  return churn(std::sin(static_cast<double>(i)), i % 1000 < 8 ? 200 : 0) * (i % 5 == 0 ? 1e12 : 1e-4);
}

/// The documented order: elements into leaves, leaves into groups, groups into the result.
double sum_in_tree_order(std::int64_t n, std::int64_t least_leaf) {
  const detail::ReductionTree tree(n, sizeof(double), least_leaf);
  std::vector<double> leaves(tree.leaves);
  std::vector<double> groups(tree.groups);
  double sum = 0;
  for (std::int64_t i = 0; i < n; ++i) leaves[i / tree.leaf_size] += wild_term(i);
  for (std::int64_t leaf = 0; leaf < tree.leaves; ++leaf) groups[leaf >> tree.group_shift] += leaves[leaf];
  for (const double group : groups) sum += group;
  return sum;
}

// This also runs with other numbers of threads.
TEST(Reduce, HasTheSameBitsUnderEveryPlan) {
  for (const std::int64_t n : {0, 1, 17, 1000, 30'011}) {
    const double expected = sum_in_tree_order(n, 16);
    for (const char* variant : {"", "balanced", "cut", "blocks", "one-thread"}) {
      configure({.variant = variant});
      for (int call = 0; call < 10; ++call) {
        double sum = -1;
        const auto add = [](std::int64_t i, double& partial) { partial += wild_term(i); };
        glinda::parallel_reduce("sum", HostRange(0, n), add, sum);
        ASSERT_EQ(sum, expected) << n << " " << variant;
        glinda::parallel_reduce(
            "hinted", partition(HostRange(0, n)).cost([](std::int64_t i) { return i % 9; }), add, sum);
        ASSERT_EQ(sum, expected) << n << " " << variant;
      }
    }
  }
}

TEST(Reduce, AnMDRangeHasTheSameBitsUnderEveryPlan) {
  for (int call = 0; call < 12; ++call) {
    double sum = 0;
    glinda::parallel_reduce(
        "tiles", Kokkos::MDRangePolicy<Host, Kokkos::Rank<2>>({0, 0}, {101, 77}),
        [](std::int64_t i, std::int64_t j, double& partial) { partial += wild_term(i * 77 + j); }, sum);
    ASSERT_EQ(sum, sum_in_tree_order(101 * 77, 256));
  }
}

/// In no order, and each of 5,003 values comes many times.
double scattered(std::int64_t i) { return static_cast<double>((i * i * 7919 + 2500) % 5003); }

TEST(Reduce, ABodyMaySkipWhatCannotBeatItsValue) {
  constexpr std::int64_t n = 100'000;
  std::atomic<int> looked = 0;
  const auto beats = [&](std::int64_t i, double best) { return scattered(i) > best && ++looked > 0; };
  const auto most = [&](std::int64_t i, double& best) { best = beats(i, best) ? scattered(i) : best; };
  const auto both = [&](std::int64_t i, double& sum, double& best) { sum += 1, most(i, best); };
  double expected = 0;
  for (std::int64_t i = 0; i < n; ++i) most(i, expected);
  in_every_variant({"in-order"}, [&] {
    double best = 0;
    double count = 0;
    looked = 0;
    glinda::parallel_reduce("alone", HostRange(0, n), most, Kokkos::Max<double, Host>(best));
    EXPECT_EQ(std::exchange(best, 0), expected);
    glinda::parallel_reduce("with a sum", HostRange(0, n), both, count, Kokkos::Max<double, Host>(best));
    EXPECT_THAT(std::pair(best, count), testing::Pair(expected, n));
    EXPECT_LT(looked, n / 8);  // Leaves that each began afresh would look at a fifth, twice.
  });
}

TEST(Reduce, TiesFallAlikeUnderEveryPlan) {
  using Least = Kokkos::MinLoc<double, std::int64_t, Host>;
  constexpr std::int64_t n = 200'000;
  for (const bool later_wins : {false, true}) {
    const auto body = [later_wins](std::int64_t i, Least::value_type& least) {
      const double value = std::floor(churn(scattered(i), i % 9000 < 300 ? 50 : 0) / 400);
      if (value < least.val || (later_wins && value == least.val)) least = {value, i};
    };
    // The first leaf that holds the least value decides, by the body's rule.
    const std::int64_t leaf_size = detail::ReductionTree(n, sizeof(Least::value_type), 64).leaf_size;
    Least::value_type expected{HUGE_VAL, -1};
    for (std::int64_t first = 0; first < n; first += leaf_size) {
      Least::value_type leaf{HUGE_VAL, -1};
      for (std::int64_t i = first; i < std::min(first + leaf_size, n); ++i) body(i, leaf);
      if (leaf.val < expected.val) expected = leaf;
    }
    for (const char* variant : {"balanced", "cut", "blocks", "one-thread"}) {
      configure({.variant = variant});
      for (int call = 0; call < 6; ++call) {
        Least::value_type least;
        glinda::parallel_reduce("ties", HostRange(0, n), body, Least(least));
        ASSERT_THAT(least, testing::FieldsAre(expected.val, expected.loc)) << variant;
      }
    }
  }
}

struct Moments {
  double count = 0;
  double sum = 0;

  KOKKOS_FUNCTION void operator+=(const Moments& other) {
    count += other.count;
    sum += other.sum;
  }
#if KOKKOS_VERSION < 30700
  KOKKOS_FUNCTION void operator+=(const volatile Moments& other) volatile {
    count = count + other.count;
    sum = sum + other.sum;
  }
#endif
};

KOKKOS_TEST(Reduce, TakesEveryKindOfResult) {
  constexpr int n = 3000;
  constexpr double triangle = n * (n - 1) / 2.0;
  using Location = Kokkos::MinLoc<double, int>;
  const auto add = KOKKOS_LAMBDA(int i, double& sum) { sum += i; };
  const auto count = KOKKOS_LAMBDA(int /*i*/, long& sum) { sum += 1; };
  const auto moments = KOKKOS_LAMBDA(int i, Moments& sum) { sum += Moments{1, static_cast<double>(i)}; };
  const auto locate = KOKKOS_LAMBDA(int i, Location::value_type& least) {
    if ((i - 1234) * (i - 1234) < least.val) least = {static_cast<double>((i - 1234) * (i - 1234)), i};
  };
  const auto several = KOKKOS_LAMBDA(int i, double& sum, int& most, double& twice) {
    sum += i;
    most = i > most ? i : most;
    twice += 2 * i;
  };
  in_every_variant({"in-order"}, [&] {
    double sum = 0;
    glinda::parallel_reduce(n, add, sum);
    EXPECT_EQ(sum, triangle);
    glinda::parallel_reduce("any order", partition(n).any_order(), add, Kokkos::Sum<double>(sum = 0));
    EXPECT_EQ(sum, triangle);
    const Kokkos::View<double> in_view("result");
    glinda::parallel_reduce("view", n, add, in_view);
    EXPECT_THAT(cells_of(in_view), testing::ElementsAre(triangle));
    long counted = 0;
    glinda::parallel_reduce("integer", n, count, counted);
    EXPECT_EQ(counted, n);
    Moments both;
    glinda::parallel_reduce("struct", n, moments, both);
    EXPECT_THAT(both, testing::FieldsAre(n, triangle));
    Location::value_type least;
    glinda::parallel_reduce("reducer", n, locate, Location(least));
    EXPECT_EQ(least.loc, 1234);
    int most = 0;
    const HostView<double> twice("twice");
    glinda::parallel_reduce("several", n, several, sum = 0, Kokkos::Max<int>(most), twice);
    EXPECT_THAT(std::tuple(sum, most, twice()), testing::FieldsAre(triangle, n - 1, 2 * triangle));
  });
}

struct Histogram {
  using value_type = double[];
  unsigned value_count = 40;

  KOKKOS_FUNCTION void operator()(int i, value_type bins) const { bins[i % value_count] += 1; }
};

struct Squared {};

// NOLINTBEGIN(readability-convert-member-functions-to-static): as users write them
/// The root of the largest square.
struct OwnRules {
  using value_type = double;

  KOKKOS_FUNCTION void operator()(Squared /*tag*/, int i, double& most) const {
    most = i * i > most ? i * i : most;
  }
  KOKKOS_FUNCTION void init(Squared /*tag*/, double& most) const { most = -1; }
  KOKKOS_FUNCTION void join(Squared /*tag*/, double& most, const double& other) const {
    most = other > most ? other : most;
  }
#if KOKKOS_VERSION < 30700
  KOKKOS_FUNCTION void join(Squared /*tag*/, volatile double& most, const volatile double& other) const {
    most = other > most ? other : most;
  }
#endif
  KOKKOS_FUNCTION void final(Squared /*tag*/, double& most) const { most = std::sqrt(most); }
};

// NOLINTEND(readability-convert-member-functions-to-static)

struct UnrelatedInit {
  double scale = 2;

  [[maybe_unused]] void init() { scale = 0; }
  [[maybe_unused]] static void init(double /*scale*/) {
    ADD_FAILURE() << "this init() is not the reduction's";
  }
  KOKKOS_FUNCTION void operator()(int /*i*/, double& sum) const { sum += scale; }
};

TEST(Reduce, UsesAFunctorsOwnRules) {
  for (const char* variant : {"", "blocks", "one-thread"}) {
    configure({.variant = variant});
    double bins[40];
    glinda::parallel_reduce("array", 8000, Histogram{}, bins);
    EXPECT_THAT(bins, testing::Each(200));
    const HostView<double*> in_view("bins", 40);
    glinda::parallel_reduce("array in a View", partition(4000).any_order(), Histogram{}, in_view);
    EXPECT_THAT(cells_of(in_view), testing::Each(100));
    double root = 0;
    glinda::parallel_reduce("rules", Kokkos::RangePolicy<Squared>(0, 1000), OwnRules{}, root);
    EXPECT_EQ(root, 999);
    double sum = 0;
    glinda::parallel_reduce("unrelated", 100, UnrelatedInit{}, sum);
    EXPECT_EQ(sum, 200);
  }
}

TEST(Reduce, MayBeNested) {
  double total = 0;
  glinda::parallel_reduce(
      "outer", HostRange(0, 300),
      [](std::int64_t i, double& sum) {
        double inner = 0;
        glinda::parallel_reduce(
            "inner", HostRange(0, i), [](std::int64_t, double& partial) { partial += 1; }, inner);
        sum += inner;
      },
      total);
  EXPECT_EQ(total, 300 * 299 / 2);
}

}  // namespace
}  // namespace glinda::test
