#include <algorithm>
#include <random>

#include "tests/api/helpers.hpp"

namespace glinda::test {
namespace {

struct SumRows {
  using value_type = std::int64_t;

  Reads<Kokkos::View<int*>> starts;
  WritesByRow<Kokkos::View<std::int64_t*>> sums;

  KOKKOS_FUNCTION int offset(int i) const { return starts(i); }
  KOKKOS_FUNCTION static value_type item(int i, std::int64_t k) { return k * k + i; }
  KOKKOS_FUNCTION void finish(int i, value_type sum) const { sums(i) += sum + 1; }
};

struct LeastOfRows : SumRows {
  KOKKOS_FUNCTION static void init(value_type& least) { least = 1'000'000'000'000; }
  KOKKOS_FUNCTION static void join(value_type& least, const value_type& other) {
    least = other < least ? other : least;
  }
};

/// Rows 1 to n of random lengths: empty ones, short ones and giants.
template <class Body>
void check_rows(int n, unsigned seed, bool anywhere) {
  std::mt19937 random(seed);
  const HostView<int*> starts("starts", n + 2);
  std::vector<std::int64_t> expected(n + 1);
  starts(1) = 5;
  for (int i = 1; i <= n; ++i) {
    starts(i + 1) = starts(i) + static_cast<int>(random() % (random() % n == 0   ? 5000
                                                             : random() % 3 == 0 ? 1
                                                                                 : 40));
    std::int64_t value = std::is_same_v<Body, SumRows> ? 0 : 1'000'000'000'000;
    for (int k = starts(i); k < starts(i + 1); ++k) {
      value = std::is_same_v<Body, SumRows> ? value + Body::item(i, k) : std::min(value, Body::item(i, k));
    }
    expected[i] = 2 * (value + 1);
  }
  const Kokkos::View<std::int64_t*> sums("sums", n + 1);
  const Kokkos::View<int*> own_starts("starts", n + 2);
  Kokkos::deep_copy(own_starts, starts);
  const Body body{SumRows{reads(own_starts), writes(sums).by_row()}};
  const Kokkos::RangePolicy<> rows(1, n + 1);
  for (int call = 0; call < 2; ++call) {
    anywhere ? glinda::parallel_items("rows", partition(rows).anywhere(), body)
             : glinda::parallel_items("rows", rows, body);
  }
  ASSERT_EQ(cells_of(sums), expected) << n << " rows";
}

TEST(Items, EveryFormFinishesEachElementOnce) {
  unsigned seed = 0;
  in_every_variant({"vector", "by-element", "sorted", "merge-path", "vector-4", "vector-32"}, [&] {
    for (const int n : {0, 1, 3, 700}) check_rows<SumRows>(n, ++seed, false);
    check_rows<LeastOfRows>(20, ++seed, false);
  });
}

TEST(Items, RunOnTheAccelerator) {
  unsigned seed = 0;
  for (const char* devices : {"host,emulated", detail::gpu_build ? "host,cuda" : "emulated"}) {
    for (const char* variant :
         {"", "split,sorted,block-128", "split,vector-4", "device,vector-32", "device,merge-path"}) {
      configure({.devices = devices, .variant = variant});
      for (const int n : {1, 3, 3, 700, 700, 700, 700, 700, 700}) check_rows<SumRows>(n, ++seed, true);
      check_rows<LeastOfRows>(20, ++seed, true);
    }
  }
}

}  // namespace
}  // namespace glinda::test
