// How well calls are split: the solver, its predictions, and, where there is a GPU, the gain over either
// device.

#include <fmt/format.h>

#include <cstdlib>
#include <thread>

#include "apps/acoustic/angles.hpp"
#include "apps/acoustic/profile_reader.hpp"
#include "benchmarks/split_solver.hpp"
#include "benchmarks/workloads.hpp"
#include "kernels/rays/tracer.hpp"
#include "tests/support.hpp"

namespace glinda::bench {
namespace {

using Gpu = Kokkos::DefaultExecutionSpace;
using GpuRange = Kokkos::RangePolicy<Gpu, Kokkos::IndexType<Index>>;
constexpr bool has_gpu = !std::is_same_v<Gpu, Host>;

template <class In, class Out>
struct Rounds {
  In lengths;
  Out out;

  KOKKOS_FUNCTION void operator()(Index i) const { out(i) = churn(static_cast<double>(i), lengths(i)); }
};

struct Workload {
  std::string name;
  HostView<int> lengths;
  bool imbalanced = true;
  HostView<double> out{"out", lengths.size()};

  Index size() const { return static_cast<Index>(lengths.size()); }

  void run_anywhere() const {
    const auto in = reads(lengths).by_row();
    const auto result = writes(out).by_row();
    glinda::parallel_for(name, partition(HostRange(0, size())).anywhere(),
                         Rounds<decltype(in), decltype(result)>{in, result});
  }
};

/// `scale` multiplies the number of elements.
std::vector<Workload> make_workloads(Index scale) {
  std::mt19937 random(2013);
  const Index n = 20'000 * scale;
  const auto tail = pareto(random, 1.2, 2000.0 * static_cast<double>(scale));
  return {
      {"narrow-peak",
       generate<int>("lengths", n,
                     [=](Index i) { return i >= n / 3 && i < n / 3 + 8 ? 4000 * scale : 100; })},
      {"wide-peak", generate<int>("lengths", n, [=](Index i) { return i > n - n / 200 ? 20'000 : 50; })},
      {"ramp", generate<int>("lengths", n, [=](Index i) { return 600 * i / n; })},
      {"heavy-tail", generate<int>("lengths", n, [&](Index i) { return 30 * tail(i); })},
      {"flat", generate<int>("lengths", n, [](Index) { return 200; }), false},
      {"streaming", generate<int>("lengths", 20 * n, [](Index) { return 1; }), false},
  };
}

/// Compares each call's time with what was predicted just before it.
double prediction_error(const Workload& workload) {
  std::vector<double> errors;
  for (int call = 0; call < 15; ++call) {
    const Explanation before = explain(workload.name).value_or(Explanation{});
    workload.run_anywhere();
    const Explanation after = *explain(workload.name);
    for (const Explanation::Alternative& forecast : before.alternatives) {
      if (forecast.variant == after.last_variant)
        errors.push_back(std::abs(forecast.predicted_seconds / after.last_seconds - 1));
    }
  }
  return median(errors);
}

/// Each loop tunes itself for ten calls, and is then held to each mode in turn.
void report_predictions() {
  const std::string accelerator = has_gpu ? "cuda" : "emulated";
  fmt::print("\nMedian error of the predicted time, on {} host threads and {}\n{:<14}{:>10}{:>10}{:>10}\n",
             Host().concurrency(), accelerator, "", "balanced", "split", "device");
  const test::TemporaryFolder database;
  std::vector<double> errors;
  for (const Workload& workload : make_workloads(has_gpu ? 50 : 2)) {
    Settings settings{.database = database.path(), .devices = "host," + accelerator};
    configure(settings);
    for (int call = 0; call < 10; ++call) workload.run_anywhere();
    fmt::print("{:<14}", workload.name);
    for (const std::string mode : {"balanced", "split", "device"}) {
      settings.variant = mode + ",block-128";
      configure(settings);
      fmt::print("{:>10.3f}", errors.emplace_back(prediction_error(workload)));
    }
    fmt::print("\n");
  }
  configure({});
  print_figure("split_prediction_error", median(errors));
}

/// By hand in plain Kokkos: the GPU takes the first `share` of the indices, copies included, and the host the
/// rest.
std::function<void()> fixed_split(const Workload& workload, double share) {
  const auto cut = static_cast<Index>(share * static_cast<double>(workload.size()));
  const Kokkos::View<int*, Gpu> lengths("lengths", cut);
  const Kokkos::View<double*, Gpu> out("out", cut);
  return [=] {
    const Gpu gpu;
    const std::pair<Index, Index> part(0, cut);
    Kokkos::deep_copy(gpu, lengths, Kokkos::subview(workload.lengths, part));
    Kokkos::parallel_for("gpu", GpuRange(gpu, 0, cut),
                         Rounds<decltype(lengths), decltype(out)>{lengths, out});
    Kokkos::parallel_for("host", DynamicHostRange(cut, workload.size()),
                         Rounds<HostView<int>, HostView<double>>{workload.lengths, workload.out});
    Kokkos::deep_copy(gpu, Kokkos::subview(workload.out, part), out);
    gpu.fence();
  };
}

/// The same loop on data that stays on the GPU, through Kokkos and with one word changed.
double one_word_ratio(Suite& suite, const Workload& workload) {
  const std::string name = workload.name + "-one-word";
  const Rounds<Kokkos::View<int*, Gpu>, Kokkos::View<double*, Gpu>> body{
      Kokkos::create_mirror_view_and_copy(Gpu::memory_space(), workload.lengths),
      Kokkos::View<double*, Gpu>("out", workload.size())};
  const GpuRange range(0, workload.size());
  suite.add(name, "gpu", [&] {
    Kokkos::parallel_for(name, range, body);
    Kokkos::fence();
  });
  suite.add(
      name, "glinda",
      [&] {
        glinda::parallel_for(name, range, body);
        Kokkos::fence();
      },
      30);
  suite.run();
  return suite.seconds(name, "gpu") / suite.seconds(name, "glinda");
}

/// On the GPU alone, the peer is one thread a ray with its copies. Glinda makes that launch, as pinned here.
double rays_ratio(Suite& suite) {
  rays::Tracer tracer(rays::Medium(acoustic::built_in_profile({}).atmosphere),
                      {600, acoustic::parse_angles("-90:-5:1000000"), 2e7});
  configure({.devices = "cuda", .variant = "block-128"});
  suite.add("rays", "gpu", [&] { tracer.trace(); });
  suite.add("rays", "host", [&] { tracer.trace_baseline(); });
  suite.run();
  configure({});
  suite.add(
      "rays", "glinda", [&] { tracer.trace(); }, 20);
  suite.run();
  return std::min(suite.seconds("rays", "gpu"), suite.seconds("rays", "host")) /
         suite.seconds("rays", "glinda");
}

void report_gpu(Suite& suite) {
  configure({});
  std::vector<double> imbalanced;
  std::vector<double> vs_fixed;
  std::vector<double> all;
  for (const Workload& workload : make_workloads(100)) {
    std::vector<std::string> splits;
    for (const int percent : {0, 25, 50, 75, 90, 97, 100}) {
      splits.push_back(percent == 0 ? "host" : percent == 100 ? "gpu" : fmt::format("{}%", percent));
      suite.add(workload.name, splits.back(), fixed_split(workload, percent / 100.0));
    }
    suite.add(
        workload.name, "glinda", [&] { workload.run_anywhere(); }, 20);
    suite.run();
    const double tuned = suite.seconds(workload.name, "glinda");
    all.push_back(suite.best_seconds(workload.name, std::vector{splits.front(), splits.back()}) / tuned);
    if (workload.imbalanced) imbalanced.push_back(all.back());
    vs_fixed.push_back(suite.best_seconds(workload.name, splits) / tuned);
    all.push_back(one_word_ratio(suite, workload));
  }
  all.push_back(rays_ratio(suite));
  fmt::print("\n");
  suite.print_table();
  print_figure("gpu_vs_best_device", geometric_mean(imbalanced));
  print_figure("gpu_vs_best_fixed_split", geometric_mean(vs_fixed));
  print_figure("gpu_rays_vs_best_device", all.back());
  print_figure("gpu_worst_vs_best_device", worst(all));
}

}  // namespace
}  // namespace glinda::bench

int main(int argc, char** argv) {
  using namespace glinda::bench;
  // The emulated device stands for other hardware, so it gets a core of its own.
  const std::string other_cores = std::to_string(std::max(std::thread::hardware_concurrency(), 2U) - 1);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): there is no other thread yet
  if (!has_gpu) setenv("KOKKOS_NUM_THREADS", other_cores.c_str(), 0);
  const Environment environment;
  Suite suite(argc, argv, 5);
  report_solver(suite);
  report_predictions();
  if (has_gpu) {
    report_gpu(suite);
  } else {
    fmt::print("\nThis Kokkos has no GPU backend, so there are no gpu_* figures.\n");
  }
}
