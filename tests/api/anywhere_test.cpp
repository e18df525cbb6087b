#include <atomic>
#include <chrono>
#include <random>
#include <thread>

#include "tests/api/helpers.hpp"

namespace glinda::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// With a GPU, everything runs on it as well as on the emulated device.
std::vector<std::string> device_lists() {
  std::vector<std::string> lists{"host,emulated:delay=100",
                                 "host,emulated,emulated:slowdown=3:delay=50,emulated"};
  if (detail::gpu_build) lists.insert(lists.end(), {"host,cuda", "host,cuda:all,emulated"});
  return lists;
}

/// Calls `check` under random pinned splits, on each device alone, and under tuning.
template <class Check>
void in_every_split(const Check& check) {
  std::mt19937 random(4);
  for (const std::string& devices : device_lists()) {
    for (const std::optional<double> split :
         {std::optional<double>(), {0.0}, {1.0}, {0.5}, {std::uniform_real_distribution()(random)}}) {
      SCOPED_TRACE(devices + " at " + std::to_string(split.value_or(-1)));
      configure({.devices = devices, .split = split});
      for (int call = 0; call < (split ? 2 : 8); ++call) check();
    }
  }
}

template <class Memory>
void check_scattered_writes() {
  constexpr int n = 3001;
  const Kokkos::View<int*, Memory> in("in", n);
  const Kokkos::View<short*, Memory> out("out", n);
  const Kokkos::View<double*, Memory> bins("bins", 7);
  const Kokkos::View<int, Memory> offset("offset");
  const auto x = reads(in);
  const auto y = writes(out);
  const auto h = accumulates(bins);
  const auto shift = reads(offset);
  const auto body = KOKKOS_LAMBDA(int i) {
    const int cell = i * 17 % n;
    if (i % 3 != 0) y(cell) = static_cast<short>(y(cell) + x(n - 1 - i) + shift());
    Kokkos::atomic_add(&h(i % 7), 1.0);
  };
  int round = 0;
  in_every_split([&] {
    // New values every call, which a stale copy would miss.
    Kokkos::deep_copy(in, ++round);
    Kokkos::deep_copy(offset, 2 * round);
    Kokkos::deep_copy(out, static_cast<short>(-round));
    Kokkos::deep_copy(bins, 0.5);
    glinda::parallel_for("scatter", partition(n).anywhere(), body);
    std::vector<short> expected(n);
    std::vector<double> expected_bins(7, 0.5);
    for (int i = 0; i < n; ++i) {
      expected[i * 17 % n] = static_cast<short>(i % 3 != 0 ? 2 * round : -round);
      expected_bins[i % 7] += 1;
    }
    ASSERT_EQ(cells_of(out), expected);
    ASSERT_EQ(cells_of(bins), expected_bins);
  });
}

TEST(Anywhere, ScatteredAndConditionalWritesMerge) {
  check_scattered_writes<Kokkos::HostSpace>();
#ifdef KOKKOS_ENABLE_CUDA
  check_scattered_writes<Kokkos::CudaSpace>();
  check_scattered_writes<Kokkos::CudaHostPinnedSpace>();
  check_scattered_writes<Kokkos::CudaUVMSpace>();
#endif
}

template <class Block>
struct FillRows {
  Block block;

  KOKKOS_FUNCTION void operator()(int i) const {
    for (int j = 0; j < block.extent_int(1); ++j) {
      for (int l = 0; l < block.extent_int(3); l += 2) block(i, j, 1, l) += 1000 * i + 10 * j + l;
    }
  }
};

template <class Layout>
void check_subview() {
  const Kokkos::View<int****, Layout> ours("ours", 203, 5, 3, 4);
  const Kokkos::View<int****, Layout> theirs("theirs", 203, 5, 3, 4);
  const auto part = [](const auto& view) {
    return Kokkos::subview(view, std::pair(2, 202), std::pair(1, 4), std::pair(0, 2), std::pair(1, 4));
  };
  const Kokkos::RangePolicy<> rows(5, 200);
  in_every_split([&] {
    Kokkos::parallel_for(rows, FillRows<decltype(part(theirs))>{part(theirs)});
    Kokkos::parallel_for(rows, FillRows<decltype(part(theirs))>{part(theirs)});
    const auto whole = writes(part(ours));
    glinda::parallel_for("whole", partition(rows).anywhere(), FillRows<decltype(whole)>{whole});
    glinda::parallel_for("by row", partition(rows).anywhere(),
                         FillRows<decltype(whole.by_row())>{whole.by_row()});
    ASSERT_EQ(cells_of(ours), cells_of(theirs));
  });
}

TEST(Anywhere, MatchesKokkosOnSubviewsOfAnyLayout) {
  check_subview<Kokkos::LayoutLeft>();
  check_subview<Kokkos::LayoutRight>();
}

KOKKOS_TEST(Anywhere, HandlesMayShareMemory) {
  const Kokkos::View<int* [2], Kokkos::LayoutRight> pairs("pairs", 500);
  const auto all = reads(pairs);
  const auto left = writes(Kokkos::subview(pairs, Kokkos::ALL, 0)).by_row();
  const auto right = writes(Kokkos::subview(pairs, Kokkos::ALL, 1)).by_row();
  const auto body = KOKKOS_LAMBDA(int i) {
    left(i) = 7;
    right(i) = all(i, 0);
  };
  in_every_split([&] {
    Kokkos::deep_copy(pairs, 0);
    glinda::parallel_for("pairs", partition(500).anywhere(), body);
    ASSERT_THAT(cells_of(pairs), Each(7));
  });
}

struct WeightedBins {
  using value_type = double[];
  unsigned value_count = 3;
  Reads<Kokkos::View<double*>> weights;

  KOKKOS_FUNCTION void operator()(int i, value_type bins) const { bins[i % 3] += weights(i); }
};

KOKKOS_TEST(Anywhere, Reduces) {
  constexpr int n = 3000;
  const Kokkos::View<double*> values("values", n);
  Kokkos::deep_copy(values, 0.25);
  const auto x = reads(values);
  const auto body = KOKKOS_LAMBDA(int i, double& sum, int& most) {
    sum += x(i);
    most = i > most ? i : most;
  };
  const auto hint = KOKKOS_LAMBDA(int i) { return i % 5; };
  in_every_split([&] {
    double sum = 0;
    int most = 0;
    glinda::parallel_reduce("two", partition(n).cost(hint).anywhere(), body, sum, Kokkos::Max<int>(most));
    EXPECT_EQ(sum, n / 4);
    EXPECT_EQ(most, n - 1);
    const Kokkos::View<double*> bins("bins", 3);
    glinda::parallel_reduce("array", partition(n).anywhere(), WeightedBins{3, x}, bins);
    EXPECT_THAT(cells_of(bins), Each(n / 12));
  });
}

KOKKOS_TEST(Anywhere, BothSidesShareOneSortedOrder) {
  const Kokkos::View<int*> hits("hits", 5000);
  const auto y = writes(hits);
  const auto hint = KOKKOS_LAMBDA(int i) { return i * 7 % 13; };
  int calls = 0;
  for (const char* variant : {"sorted", "in-order,sorted-warps", "sorted,sorted-warps"}) {
    configure({.devices = "host,emulated", .split = 0.4, .variant = variant});
    for (int call = 0; call < 3; ++call, ++calls) {
      glinda::parallel_for(
          "sorted", partition(5000).cost(hint).anywhere(), KOKKOS_LAMBDA(int i) { y(i) += 1; });
    }
  }
  EXPECT_THAT(cells_of(hits), Each(calls));
}

/// Element i adds row i + shift of `from` to row i * spread of `to`.
template <class From, class To>
void add_rows(const From& from, const To& to, int n, int shift = 0, int spread = 1) {
  glinda::parallel_for(
      "add rows", partition(n).anywhere(),
      KOKKOS_LAMBDA(int i) { to(i * spread) = from((i + shift) % n) + 1; });
}

auto fails_with(const std::string& view, const std::string& cause) {
  return ThrowsMessage<Error>(
      AllOf(HasSubstr("loop 'add rows'"), HasSubstr("View '" + view + "'"), HasSubstr(cause)));
}

TEST(Anywhere, WrongDeclarationsAreRefusedByName) {
  configure({.devices = "host,emulated", .split = 0.5, .variant = "block-128"});
  const HostView<int*> a("a", 100);
  const HostView<int*> b("b", 100);
  EXPECT_THAT([&] { add_rows(reads(a), writes(b), 100, 0, 0); }, fails_with("b", "glinda::accumulates"));
  EXPECT_THAT([&] { add_rows(reads(a).by_row(), writes(b), 100, 1); }, fails_with("a", "touched row"));
  EXPECT_THAT([&] { add_rows(reads(a).by_row(), writes(b), 101); }, fails_with("a", "has 100 rows"));
  EXPECT_THAT([&] { add_rows(reads(a), accumulates(a), 100); }, fails_with("a", "share memory"));
  EXPECT_THAT([&] { add_rows(reads(a).unchanging(), writes(a), 100); }, fails_with("a", "unchanging()"));

  add_rows(reads(a).unchanging(), writes(b), 100);
  a(3) = 5;
  EXPECT_THAT([&] { add_rows(reads(a).unchanging(), writes(b), 100); }, fails_with("a", "has changed"));
  add_rows(reads(a), writes(b), 100);
  EXPECT_EQ(b(3), 6);
}

TEST(Anywhere, AResidentCopyEndsWithItsView) {
  configure({.devices = "emulated:memory=1"});
  const HostView<int*> out("out", 10);
  for (int round = 1; round < 8; ++round) {
    const HostView<int*> table("table", 150'000);
    Kokkos::deep_copy(table, round);
    add_rows(reads(table).unchanging(), writes(out), 10);
    EXPECT_THAT(cells_of(out), Each(round + 1));
    EXPECT_EQ(explain("add rows")->last_accelerator_elements, 10);
  }
}

TEST(Anywhere, WhatDoesNotFitRunsOnTheHost) {
  configure({.devices = "host,emulated:memory=1", .split = 0.5});
  const HostView<int*> in("in", 300'000);
  const HostView<int*> out("out", 300'000);
  add_rows(reads(in), writes(out), 300'000);
  EXPECT_THAT(cells_of(out), Each(1));
  EXPECT_EQ(explain("add rows")->last_accelerator_elements, 0);
}

TEST(Anywhere, AnAcceleratorWithoutRoomIsLeftOut) {
  configure({.devices = "emulated:memory=1,emulated,emulated:memory=2"});
  const HostView<int*> in("in", 300'000);
  const HostView<int*> out("out", 300'000);
  add_rows(reads(in), writes(out), 300'000);
  EXPECT_THAT(cells_of(out), Each(1));
  EXPECT_EQ(explain("add rows")->last_accelerator, "emulated-2");
}

KOKKOS_TEST(Anywhere, UnequalAcceleratorsGetUnequalShares) {
  configure({.devices = "emulated:slowdown=20,emulated:slowdown=4", .variant = "block-128"});
  const HostView<double*> out("out", 2000);
  const auto y = writes(out).by_row();
  std::vector<std::int64_t> slow_shares;
  for (int call = 0; call < 9; ++call) {
    glinda::parallel_for(
        "unequal", partition(2000).anywhere(), KOKKOS_LAMBDA(int i) { y(i) = churn(i, 300); });
    const Explanation::Share first = explain("unequal")->last_shares.at(0);
    slow_shares.push_back(first.accelerator == "emulated" ? first.elements : 0);
  }
  std::ranges::sort(slow_shares);
  EXPECT_THAT(slow_shares[4], AllOf(testing::Gt(0), testing::Lt(800))) << "a sixth would be ideal";
}

/// Each side's elements wait until they have seen one of the other side's. It goes round the handles to do
/// so.
struct Rendezvous {
  Reads<HostView<int>> marker;
  const int* host_marker;
  std::atomic<int>* sides_started;
  std::atomic<bool>* timed_out;

  [[maybe_unused]] void meet() const {
    *sides_started |= &marker() == host_marker ? 1 : 2;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
    while (*sides_started != 3 && !*timed_out) {
      std::this_thread::yield();
      if (std::chrono::steady_clock::now() > deadline) *timed_out = true;
    }
  }

  KOKKOS_FUNCTION void operator()(int /*i*/) const { GLINDA_ON_HOST(meet();) }
};

TEST(Anywhere, TheTwoSidesOverlapInTime) {
  configure({.devices = "host,emulated", .split = 0.5});
  const HostView<int> marker("marker");
  std::atomic<int> sides_started = 0;
  std::atomic<bool> timed_out = false;
  glinda::parallel_for("meet", partition(64).anywhere(),
                       Rendezvous{reads(marker), marker.data(), &sides_started, &timed_out});
  EXPECT_EQ(sides_started, 3);
  EXPECT_FALSE(timed_out);
}

/// Fails on the emulated device only.
struct Faulty {
  Writes<HostView<int*>> out;
  const int* host_data;

  KOKKOS_FUNCTION void operator()(int i) const {
    GLINDA_ON_HOST(if (&out(0) != host_data) throw std::runtime_error("a fault");)
    out(i) = 1;
  }
};

TEST(Anywhere, ADeviceFaultNamesTheLoop) {
  configure({.devices = "host,emulated", .split = 0.5});
  const HostView<int*> out("out", 64);
  const Faulty body{writes(out), out.data()};
  EXPECT_THAT([&] { glinda::parallel_for("faulty", partition(64).anywhere(), body); },
              ThrowsMessage<Error>(HasSubstr("in loop 'faulty': a fault")));
}

// Only a GPU's kernels can still be running when the call is made.
KOKKOS_TEST(Anywhere, WaitsForADelayedProducer) {
  const Kokkos::View<int*> in("in", 64);
  const Kokkos::View<int*> out("out", 64);
  for (const std::string& devices : device_lists()) {
    configure({.devices = devices, .split = 0.5});
    Kokkos::deep_copy(in, 0);
    Kokkos::parallel_for(
        "producer", 64, KOKKOS_LAMBDA(int i) { in(i) = churn(i, 200'000) > 0 ? 4 : 0; });
    add_rows(reads(in), writes(out), 64);
    EXPECT_THAT(cells_of(out), Each(5));
  }
}

#if KOKKOS_VERSION >= 40000
TEST(Anywhere, ASteadySplitCallNeitherFencesGloballyNorAllocates) {
  namespace tools = Kokkos::Tools::Experimental;
  static int global_fences = 0;
  static int allocations = 0;
  const Kokkos::View<int*> in("in", 1000);
  const Kokkos::View<int*> out("out", 1000);
  for (const std::string& devices : device_lists()) {
    configure({.devices = devices, .split = 0.5});
    add_rows(reads(in), writes(out), 1000);
    global_fences = allocations = 0;
    tools::set_begin_fence_callback([](const char*, std::uint32_t device, std::uint64_t*) {
      const auto all = tools::int_for_synchronization_reason(
          tools::SpecialSynchronizationCases::GlobalDeviceSynchronization);
      global_fences += tools::identifier_from_devid(device).instance_id == all ? 1 : 0;
    });
    tools::set_allocate_data_callback(
        [](Kokkos::Tools::SpaceHandle, const char*, const void*, std::uint64_t) { ++allocations; });
    add_rows(reads(in), writes(out), 1000);
    EXPECT_EQ(global_fences, 0);
    EXPECT_EQ(allocations, 0);
    Kokkos::fence();
    EXPECT_GT(global_fences, 0) << "the callback must see a real one";
    tools::set_begin_fence_callback(nullptr);
    tools::set_allocate_data_callback(nullptr);
  }
}
#endif

}  // namespace
}  // namespace glinda::test
