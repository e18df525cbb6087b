#include <atomic>
#include <chrono>
#include <fstream>
#include <numeric>
#include <random>
#include <set>
#include <thread>

#include "tests/api/helpers.hpp"

namespace glinda::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<std::string> pool_devices() {
  std::vector<std::string> lists{"host", "host,emulated:delay=20", "emulated,emulated:slowdown=2"};
  if (detail::gpu_build) lists.insert(lists.end(), {"host,cuda", "cuda:all,emulated"});
  return lists;
}

template <class From, class To>
struct Mix {
  From from;
  To to;
  unsigned salt;

  KOKKOS_FUNCTION void operator()(int i) const { to(i) = to(i) * 31 + from(i % from.extent_int(0)) + salt; }
};

template <class From>
struct Checksum {
  From from;

  KOKKOS_FUNCTION void operator()(int i, unsigned& sum) const { sum += from(i) * (i + 1); }
};

/// Random tasks on overlapping parts of a few Views, beside the same loops in plain Kokkos.
template <class Memory>
void check_random_graph(std::mt19937& random, PoolOptions options) {
  using Cells = Kokkos::View<unsigned*, Memory>;
  constexpr int views = 4;
  std::vector<Cells> ours;
  std::vector<Cells> theirs;
  for (int view = 0; view < views; ++view) {
    ours.emplace_back("ours", 600);
    theirs.emplace_back("theirs", 600);
  }
  const auto some_part = [&] {
    const int begin = static_cast<int>(random() % 6) * 100;
    return std::pair(begin, std::min(600, begin + 1 + static_cast<int>(random() % 300)));
  };
  Pool pool(std::move(options));
  std::vector<std::pair<Future<unsigned>, unsigned>> sums;
  for (unsigned salt = 0; salt < 60; ++salt) {
    const std::size_t from = random() % views;
    const std::size_t to = (from + 1 + random() % (views - 1)) % views;
    const auto read = some_part();
    const auto written = some_part();
    const int n = written.second - written.first;
    const auto mix = [&](const auto& all) {
      return Mix<Reads<Cells>, Writes<Cells>>{reads(Cells(all[from], read)), writes(Cells(all[to], written)),
                                              salt};
    };
    const auto checksum = [&](const auto& all) {
      return Checksum<Reads<Cells>>{reads(Cells(all[to], written))};
    };
    const Future<> mixed = pool.parallel_for("mix", partition(n).anywhere(), mix(ours));
    const Kokkos::RangePolicy<typename Memory::execution_space> range(0, n);
    Kokkos::parallel_for(range, mix(theirs));
    if (random() % 3 == 0) {
      unsigned expected = 0;
      // Without a label, Kokkos 4 makes an unqualified call, which must not find Glinda's.
      Kokkos::parallel_reduce(range, checksum(theirs), expected);
      sums.emplace_back(pool.parallel_reduce<unsigned>("sum", partition(n).anywhere(), checksum(ours)),
                        expected);
    } else if (random() % 6 == 0) {
      // The user reads what a task wrote, and changes it, while other tasks are pending.
      mixed.get();
      ASSERT_EQ(cells_of(Cells(ours[to], written)), cells_of(Cells(theirs[to], written)));
      for (const auto* all : {&ours, &theirs}) Kokkos::deep_copy(Cells((*all)[to], written), salt);
    }
  }
  for (const auto& [future, expected] : sums) ASSERT_EQ(future.get(), expected);
  pool.wait();
  for (int view = 0; view < views; ++view) ASSERT_EQ(cells_of(ours[view]), cells_of(theirs[view]));
}

TEST(Pool, RandomGraphsGiveTheResultsOfSubmissionOrder) {
  std::mt19937 random(8);
  for (const std::string& devices : pool_devices()) {
    for (const Placement& placement : {earliest_finish(), first_free(), round_robin()}) {
      for (const Together together : {Together::when_sooner, Together::always, Together::never}) {
        SCOPED_TRACE(devices);
        configure({.devices = devices});
        const PoolOptions options{placement, together, random() % 2 == 0 ? 7 : 4096};
        check_random_graph<Kokkos::HostSpace>(random, options);
#ifdef KOKKOS_ENABLE_CUDA
        check_random_graph<Kokkos::CudaSpace>(random, options);
#endif
      }
    }
  }
  configure({.tuning = Tuning::off, .devices = "host,emulated"});
  check_random_graph<Kokkos::HostSpace>(random, {});
}

using Ints = HostView<int*>;

/// Adds 1 to each cell of `from`, or fails where that is negative.
struct Increment {
  Reads<Ints> from;
  Writes<Ints> to;

  KOKKOS_FUNCTION void operator()(int i) const {
    GLINDA_ON_HOST(if (from(i) < 0) throw std::runtime_error("a negative cell");)
    to(i) = from(i) + 1;
  }
};

Future<> increment(Pool& pool, const char* label, const Ints& from, const Ints& to) {
  return pool.parallel_for(label, partition(to.size()).anywhere(), Increment{reads(from), writes(to)});
}

TEST(Pool, AFailureFailsItsDependantsAndNothingElse) {
  for (const char* devices : {"host", "emulated"}) {
    for (const int max_pending : {1, 4096}) {
      configure({.devices = devices});
      const Ints bad("bad", 50), a("a", 50), b("b", 50), good("good", 50), other("other", 50);  // NOLINT
      bad(20) = -1;
      Pool pool({.max_pending = max_pending});
      const Future<> failing = increment(pool, "failing", bad, a);
      const Future<> dependant = increment(pool, "dependant", a, b);
      const Future<> unrelated = increment(pool, "unrelated", good, other);
      const Future<> overwriting = increment(pool, "overwrites the input", other, bad);
      EXPECT_THAT([&] { dependant.get(); },
                  ThrowsMessage<Error>(HasSubstr(
                      "task 'dependant' did not run, because task 'failing' failed: a negative cell")));
      EXPECT_THROW(failing.get(), Error);
      unrelated.get();
      overwriting.get();
      EXPECT_THAT(cells_of(b), testing::Each(0));
      increment(pool, "second try", bad, a);
      pool.wait();
      EXPECT_THAT(cells_of(a), testing::Each(3));

      good(0) = -1;
      increment(pool, "unwatched", good, a);
      EXPECT_THAT([&] { pool.wait(); }, ThrowsMessage<Error>(HasSubstr("task 'unwatched' failed")));
      pool.wait();
    }
  }
}

TEST(Pool, DataStaysOnADeviceUntilItIsNeeded) {
  configure({.devices = "emulated"});
  const Ints a("a", 10), b("b", 10), c("c", 10);  // NOLINT
  Pool pool({.max_pending = 1});
  increment(pool, "step", a, b);
  const Future<> last = increment(pool, "step", b, c);
  EXPECT_EQ(b(0), 0) << "the first task has run, to make room for the second";
  last.get();
  EXPECT_EQ(last.report().device, "emulated");
  EXPECT_EQ(b(0) + 10 * c(0), 21);
}

TEST(Pool, DataMakesRoomOnAFullDeviceOrRunsOnTheHost) {
  configure({.devices = "emulated:memory=1"});
  std::vector<Ints> chain{Ints("first", 100'000)};
  Pool pool;
  std::vector<Future<>> steps;
  while (chain.size() < 6) {
    chain.emplace_back("next", 100'000);
    steps.push_back(increment(pool, "step", chain.end()[-2], chain.back()));
  }
  const Future<> large = increment(pool, "large", Ints("in", 300'000), Ints("out", 300'000));
  pool.wait();
  for (int link = 0; link < 6; ++link) EXPECT_THAT(cells_of(chain[link]), testing::Each(link));
  EXPECT_EQ(large.report().device, "host");
  EXPECT_GE(std::ranges::count(steps, "emulated", [](const Future<>& step) { return step.report().device; }),
            1);
}

/// Each element sleeps, so that the times hold on a busy machine too.
struct Nap {
  Writes<Ints> cells;
  std::chrono::microseconds length;

  KOKKOS_FUNCTION void operator()(int i) const {
    GLINDA_ON_HOST(std::this_thread::sleep_for(length);)
    ++cells(i);
  }
};

TEST(Pool, ALoneLargeTaskIsSplitAndPlacementIsPluggable) {
  configure({.devices = "host,emulated"});
  const Ints cells("cells", 64);
  std::set<std::string> offered;
  Pool pool({.placement = [&](std::span<const Offer> offers) {
    for (const Offer& offer : offers) offered.emplace(offer.device);
    return offers.back().device == "split" ? offers.size() - 1 : 0;
  }});
  const auto submit = [&] {
    return pool.parallel_for("large", partition(64).anywhere(), Nap{writes(cells), 2ms});
  };
  submit();
  const Future<> second = submit();
  second.get();
  EXPECT_THAT(offered, testing::ElementsAre("emulated", "host", "split"));
  EXPECT_EQ(second.report().device, "split");
  EXPECT_THAT(cells_of(cells), testing::Each(2));
}

TEST(Pool, ATaskGoesWhereItShouldEndFirst) {
  configure({.devices = "host,emulated:slowdown=40"});
  const auto on_slow_device = [](const Placement& placement) {
    Pool pool({.placement = placement});
    std::vector<Future<>> tasks;
    for (int round = 0; round < 3; ++round) {
      tasks.clear();
      while (tasks.size() < 16)
        tasks.push_back(
            pool.parallel_for("nap", partition(1).anywhere(), Nap{writes(Ints("cell", 1)), 500us}));
      pool.wait();
    }
    return std::ranges::count(tasks, "emulated", [](const Future<>& task) { return task.report().device; });
  };
  EXPECT_EQ(on_slow_device(round_robin()), 8);
  EXPECT_LT(on_slow_device(earliest_finish()), 6);
}

TEST(Pool, OffersCountOnlyTheDataThatMustMove) {
  configure({.devices = "host,emulated"});
  const Ints a("a", 1000), b("b", 1000);  // NOLINT
  std::vector<std::pair<bool, bool>> host_and_device_copy;
  Pool pool({.placement = [&](std::span<const Offer> offers) {
    host_and_device_copy.emplace_back(offers[0].transfer > 0, offers[1].transfer > 0);
    return 1;
  }});
  increment(pool, "there", a, b);
  increment(pool, "and back", b, a);
  pool.wait();
  EXPECT_THAT(host_and_device_copy, testing::ElementsAre(std::pair(false, true), std::pair(true, false)));
}

TEST(Pool, SaysAtSubmissionWhetherADeadlineCanBeMet) {
  configure({.devices = "host"});
  const Ints cells("cells", 1);
  Pool pool;
  const auto submit = [&](std::chrono::milliseconds within) {
    return pool.parallel_for("nap", HostRange(0, 1), Nap{writes(cells), 20ms}, Deadline{within});
  };
  EXPECT_EQ(submit(10s).report().outlook, Outlook::unknown);
  pool.wait();
  const Future<> hopeless = submit(5ms);
  const Future<> behind_it = submit(30ms);
  const Future<> easy = submit(100s);
  pool.wait();
  EXPECT_EQ(hopeless.report().outlook, Outlook::missed);
  EXPECT_EQ(behind_it.report().outlook, Outlook::missed);
  EXPECT_EQ(easy.report().outlook, Outlook::met);
  EXPECT_GT(easy.report().predicted_seconds, 0.06);
  EXPECT_TRUE(behind_it.report().missed_deadline);
  EXPECT_FALSE(easy.report().missed_deadline);
}

TEST(Pool, AnUrgentTaskAndWhatItNeedsGoFirst) {
  configure({.devices = "host"});
  std::vector<int> order;
  Pool pool({.together = Together::never});
  const auto submit = [&](int number, const Ints& cells, Deadline deadline) {
    pool.parallel_for(
        "note", HostRange(0, 1),
        [&order, number, y = writes(cells)](auto) { order.push_back(y(0) = number); }, deadline);
  };
  const Ints urgent("urgent", 1);
  submit(0, Ints("idle", 1), {});
  submit(1, urgent, {});
  submit(2, urgent, {1s});
  pool.wait();
  EXPECT_THAT(order, testing::ElementsAre(1, 2, 0));
}

struct CountDown {
  using State = int;
  Writes<Ints> steps;

  KOKKOS_FUNCTION static State start(int i) { return i % 9 + 1; }
  KOKKOS_FUNCTION static bool step(State& left) { return --left > 0; }
  KOKKOS_FUNCTION void finish(int i, const State& left) const { steps(i) = left + 1; }
};

struct SumOfOnes {
  using value_type = int;
  Reads<Ints> ones;
  Writes<Ints> sums;

  KOKKOS_FUNCTION static int offset(int i) { return i * (i - 1) / 2; }
  KOKKOS_FUNCTION int item(int /*i*/, std::int64_t k) const { return ones(k); }
  KOKKOS_FUNCTION void finish(int i, int sum) const { sums(i) = sum; }
};

TEST(Pool, TakesStepsItemsTilesAndHintsAndEndsThemItself) {
  for (const std::string& devices : pool_devices()) {
    configure({.devices = devices});
    const Ints ones("ones", 5000), sums("sums", 100), total("total", 1);  // NOLINT
    {
      Pool pool({.placement = round_robin()});
      pool.parallel_steps("ones", partition(5000).cost(Ints("costs", 5000)).anywhere(),
                          CountDown{writes(ones)});
      pool.parallel_items("sums", partition(100).anywhere(), SumOfOnes{reads(ones), writes(sums)});
      pool.parallel_for("total", Kokkos::MDRangePolicy<Host, Kokkos::Rank<2>>({0, 0}, {10, 10}),
                        [x = reads(sums), y = accumulates(total)](int i, int j) {
                          Kokkos::atomic_add(&y(0), x(10 * i + j));
                        });
      increment(pool, "empty", Ints(), Ints());
    }
    EXPECT_EQ(total(0), 4950) << devices;
  }
}

TEST(Pool, RefusesWhatItCannotOrder) {
  configure({.devices = "host"});
  const Ints cells("cells", 1);
  Pool pool;
  EXPECT_THAT([&] { pool.parallel_for("bare", HostRange(0, 1), [cells](auto i) { cells(i) = 1; }); },
              ThrowsMessage<Error>(HasSubstr("task 'bare' declares no data")));
  const Future<> nested =
      pool.parallel_for("nested", HostRange(0, 1), [&pool, y = writes(cells)](auto) { pool.wait(); });
  EXPECT_THAT([&] { nested.get(); }, ThrowsMessage<Error>(HasSubstr("from inside a loop")));
  EXPECT_THROW(Future<>().get(), Error);
  EXPECT_THAT([] { const Pool none({.max_pending = 0}); }, ThrowsMessage<Error>(HasSubstr("max_pending")));
  configure({});
  increment(pool, "after it was waited for", cells, cells).get();
  EXPECT_EQ(cells(0), 1);
  increment(pool, "pending", cells, cells);
  configure({});
  EXPECT_THAT([&] { pool.wait(); }, ThrowsMessage<Error>(HasSubstr("configure()")));
}

TEST(Limits, AMillionTasksRunInBoundedMemory) {
  configure({.devices = "host"});
  const auto resident_bytes = [] {
    std::int64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return 4096 * pages;
  };
  const Ints cell("cell", 1);
  const auto range = partition(HostRange(0, 1));
  const auto body = [y = writes(cell)](auto) { ++y(0); };
  Pool pool;
  std::int64_t early = 0;
  for (int task = 0; task < 1'000'000; ++task) {
    pool.parallel_for("tiny", range, body);
    if (task == 20'000) early = resident_bytes();
  }
  EXPECT_LT(resident_bytes() - early, 4 << 20);
  pool.wait();
  EXPECT_EQ(cell(0), 1'000'000);
}

/// A job whose quality is its number of rounds.
Job counting_job(Pool& pool, const char* name, double weight, double first, double second) {
  const Ints count("count", 1);
  return {name,
          weight,
          first,
          second,
          [&pool, count] {
            pool.parallel_for("round", HostRange(0, 1), Nap{writes(count), 1ms});
          },
          [count] { return count(0); }};
}

TEST(Tenants, ShareByWeightAndYieldAfterTheirFirstTargets) {
  configure({.devices = "host"});
  Pool pool;
  Tenants tenants(pool, 0.1);
  tenants.add(counting_job(pool, "light", 1, 1e6, 2e6));
  tenants.add(counting_job(pool, "heavy", 3, 1e6, 2e6));
  Job delivered = counting_job(pool, "delivered", 3, 1, 1e6);
  std::vector<int> deliveries;
  delivered.deliver = [&](int target) { deliveries.push_back(target); };
  tenants.add(delivered);
  while (tenants.status(2).rounds < 20) tenants.step();
  EXPECT_NEAR(tenants.status(1).served_seconds / tenants.status(0).served_seconds, 3, 0.7);
  EXPECT_NEAR(tenants.status(1).served_seconds / tenants.status(2).served_seconds, 10, 4);
  EXPECT_THAT(deliveries, testing::ElementsAre(1));
}

TEST(Tenants, AFailureEndsOnlyItsOwnJob) {
  configure({.devices = "host"});
  Pool pool;
  Tenants tenants(pool);
  const Ints bad("bad", 1);
  bad(0) = -1;
  tenants.add(
      {"broken", 1, 0.1, 0.01, [&] { increment(pool, "task", bad, Ints("out", 1)); }, [] { return 1.0; }});
  tenants.add(counting_job(pool, "sound", 1, 2, 4));
  EXPECT_THAT([&] { tenants.run(); }, ThrowsMessage<Error>(HasSubstr("job 'broken' failed: task 'task'")));
  EXPECT_EQ(tenants.status(1).rounds, 4);
  EXPECT_EQ(tenants.status(1).targets_reached, 2);
  EXPECT_THAT([&] { tenants.add(counting_job(pool, "odd", 0, 1, 2)); },
              ThrowsMessage<Error>(HasSubstr("weight")));
  pool.wait();
}

}  // namespace
}  // namespace glinda::test
