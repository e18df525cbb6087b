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
  const int threads = Kokkos::DefaultHostExecutionSpace().concurrency();
  const Submit wide = arithmetic("wide", 2000 * threads, 600);
  std::vector<Submit> serial;
  while (std::ssize(serial) < threads) serial.push_back(arithmetic("serial", 1, 1'200'000));
  const auto seconds_alone = [](const Submit& task) {
    Pool pool;
    std::vector<double> times;
    while (times.size() < 15) times.push_back(seconds_of([&] { task(pool, {}).get(); }));
    return std::chrono::duration<double>(median(times));
  };
  // Frames take turns: an urgent wide loop among serial ones that can wait, and serial ones that are all
  // urgent.
  const Deadline wide_deadline{1.35 * seconds_alone(wide)};
  const Deadline serial_deadline{1.35 * seconds_alone(serial[0])};
  std::map<std::string, std::pair<double, double>> missed_of;
  for (const auto& policy : policies) {
    suite.add_self_timed("40 frames with deadlines", policy.first,
                         [&, pool = std::make_shared<Pool>(PoolOptions{.together = policy.second})] {
                           std::vector<Future<>> urgent;
                           const double seconds = seconds_of([&] {
                             for (int frame = 0; frame < 40; ++frame) {
                               for (const Submit& task : serial)
                                 frame % 2 == 0 ? void(task(*pool, {}))
                                                : urgent.push_back(task(*pool, serial_deadline));
                               if (frame % 2 == 0) urgent.push_back(wide(*pool, wide_deadline));
                               pool->wait();
                             }
                           });
                           for (const Future<>& task : urgent)
                             missed_of[policy.first].first += task.report().missed_deadline ? 1 : 0;
                           missed_of[policy.first].second += static_cast<double>(urgent.size());
                           return seconds;
                         });
  }
  suite.run();
  suite.print_table();
  for (const auto& [policy, counts] : missed_of)
    print_figure("pool_deadlines_missed_" + (policy == "when-sooner" ? "when_sooner" : policy),
                 counts.first / counts.second);
}

}  // namespace glinda::bench
