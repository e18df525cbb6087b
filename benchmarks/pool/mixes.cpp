// Loops that slow each other in different ways, under each policy for running together.

#include <fmt/format.h>

#include <glinda/glinda.hpp>
#include <map>

#include "benchmarks/pool/parts.hpp"

namespace glinda::bench {
namespace {

using Cells = Kokkos::View<double*, Kokkos::HostSpace>;
using Submit = std::function<Future<>(Pool&, Deadline)>;

const std::pair<const char*, Together> policies[]{
    {"when-sooner", Together::when_sooner}, {"always", Together::always}, {"never", Together::never}};

Submit arithmetic(const char* label, int size, int rounds) {
  return [=, y = writes(Cells("results", size))](Pool& pool, Deadline deadline) {
    return pool.parallel_for(
        label, HostLoop(0, size),
        [=](int i) {
          double x = y(i);
          for (int round = 0; round < rounds; ++round) x = x * 0.999 + 0.5;
          y(i) = x;
        },
        deadline);
  };
}

Submit streaming(const char* label, int size) {
  return [=, x = reads(Cells("in", size)), y = writes(Cells("out", size))](Pool& pool, Deadline deadline) {
    return pool.parallel_for(
        label, HostLoop(0, size), [=](int i) { y(i) = 0.5 * y(i) + x(i) + 1; }, deadline);
  };
}

/// Random reads from a table, which is fast while that fits in the cache that all cores share.
Submit lookups(const char* label, int mebibytes) {
  const Cells table("table", static_cast<std::size_t>(mebibytes) << 17U);
  Kokkos::deep_copy(table, 1);
  return [label, x = reads(table), y = writes(Cells("sums", 2048))](Pool& pool, Deadline deadline) {
    return pool.parallel_for(
        label, HostLoop(0, 2048),
        [=](int i) {
          auto state = static_cast<std::uint64_t>(y(i)) + i;
          double sum = 0;
          for (int read = 0; read < 256; ++read) {
            state = state * 6364136223846793005U + 1;
            sum += x((state >> 32U) * x.size() >> 32U);
          }
          y(i) += sum;
        },
        deadline);
  };
}

/// Two jobs, each a chain of the same loop.
struct Mix {
  const char* name;
  Submit first;
  Submit second;
  int length;
};

/// Frames take turns: an urgent wide loop among serial ones that can wait, and serial ones that are all
/// urgent.
class Frames {
 public:
  explicit Frames(int threads)
      : wide_(arithmetic("wide", 2000 * threads, 600)), wide_deadline_(deadline_for(wide_)) {
    while (std::ssize(serial_) < threads) serial_.push_back(arithmetic("serial", 1, 1'200'000));
    serial_deadline_ = deadline_for(serial_[0]);
  }

  /// Adds the tasks that have deadlines to `urgent`.
  void run(Pool& pool, std::vector<Future<>>& urgent) const {
    for (int pair = 0; pair < 20; ++pair) {
      for (const Submit& task : serial_) task(pool, {});
      urgent.push_back(wide_(pool, wide_deadline_));
      pool.wait();
      for (const Submit& task : serial_) urgent.push_back(task(pool, serial_deadline_));
      pool.wait();
    }
  }

 private:
  static Deadline deadline_for(const Submit& task) {
    Pool pool;
    std::vector<double> alone;
    while (alone.size() < 15) alone.push_back(seconds_of([&] { task(pool, {}).get(); }));
    return {std::chrono::duration<double>(1.35 * median(alone))};
  }

  Submit wide_;
  std::vector<Submit> serial_;
  Deadline wide_deadline_;
  Deadline serial_deadline_;
};

}  // namespace

void bench_mixes(Suite& suite) {
  const Mix mixes[]{
      {"serial + serial", arithmetic("serial a", 1, 100'000), arithmetic("serial b", 1, 100'000), 40},
      {"short + short", arithmetic("short a", 400, 100), arithmetic("short b", 400, 100), 200},
      {"compute + compute", arithmetic("compute a", 4000, 300), arithmetic("compute b", 4000, 300), 20},
      {"compute + stream", arithmetic("compute c", 8000, 300), streaming("stream a", 4'000'000), 10},
      {"stream + stream", streaming("stream b", 4'000'000), streaming("stream c", 4'000'000), 10},
      {"cached streams", streaming("cached a", 800'000), streaming("cached b", 800'000), 30},
      {"6 MiB tables", lookups("table a", 6), lookups("table b", 6), 16},
      {"16 MiB tables", lookups("table c", 16), lookups("table d", 16), 16},
      {"table + stream", lookups("table e", 12), streaming("stream d", 2'000'000), 16}};
  std::vector<double> against_best;
  std::vector<double> control;
  std::map<std::string, std::vector<double>> against;
  for (const Mix& mix : mixes) {
    // The last is a control, which shows how far two runs of one policy differ.
    for (const auto& policy : {policies[0], policies[1], policies[2], {"never again", Together::never}}) {
      suite.add(
          mix.name, policy.first,
          [&mix, pool = std::make_shared<Pool>(PoolOptions{.together = policy.second})] {
            for (const Submit* job : {&mix.first, &mix.second}) {
              for (int task = 0; task < mix.length; ++task) (*job)(*pool, {});
            }
            pool->wait();
          },
          3);
    }
    suite.run();
    const double ours = suite.seconds(mix.name, "when-sooner");
    against_best.push_back(suite.best_seconds(mix.name, {"always", "never"}) / ours);
    control.push_back(suite.seconds(mix.name, "never") / suite.seconds(mix.name, "never again"));
    for (const char* fixed : {"always", "never"})
      against[fixed].push_back(suite.seconds(mix.name, fixed) / ours);
  }
  suite.print_table();
  print_figure("pool_vs_best_fixed_policy", worst(against_best));
  print_figure("pool_fixed_policy_vs_itself", worst(control));
  for (const auto& [fixed, ratios] : against)
    print_figure("pool_vs_" + fixed + "_together", geometric_mean(ratios));
}

void bench_deadlines(Suite& suite) {
  const Frames frames(Kokkos::DefaultHostExecutionSpace().concurrency());
  std::map<std::string, std::vector<Future<>>> urgent;
  for (const auto& policy : policies) {
    const auto pool = std::make_shared<Pool>(PoolOptions{.together = policy.second});
    suite.add_self_timed("40 frames with deadlines", policy.first,
                         [&, pool] { return seconds_of([&] { frames.run(*pool, urgent[policy.first]); }); });
  }
  suite.run();
  suite.print_table();
  for (const auto& [policy, tasks] : urgent) {
    const auto missed =
        std::ranges::count_if(tasks, [](const Future<>& task) { return task.report().missed_deadline; });
    print_figure("pool_deadlines_missed_" + (policy == "when-sooner" ? "when_sooner" : policy),
                 static_cast<double>(missed) / static_cast<double>(tasks.size()));
  }
}

}  // namespace glinda::bench
