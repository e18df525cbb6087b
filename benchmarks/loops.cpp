// One-word and hinted loops beside every hand-picked schedule.

#include <fmt/format.h>

#include <cstdlib>
#include <memory>

#include "benchmarks/workloads.hpp"

namespace glinda::bench {
namespace {

class Loops {
 public:
  Loops(int argc, char** argv) : suite_(argc, argv) {}

  /// `next()` gives the body for the next call.
  template <class Next>
  void add_changing(const std::string& name, Index n, Next next) {
    imbalanced_.push_back(name);
    add_peers(suite_, name, n, next);
    add_glinda(
        name, [=](const std::string& label) { glinda::parallel_for(label, HostRange(0, n), next()); },
        [=] { Kokkos::parallel_for("peer", HostRange(0, n), next()); });
  }

  template <class Body>
  void add(const std::string& name, const Body& body) {
    add_changing(name, body.size(), [body]() -> const Body& { return body; });
  }

  template <class Body>
  void add_hinted(const std::string& name, const Body& body) {
    imbalanced_.push_back(name);
    const HostRange range(0, body.size());
    add_peers(suite_, name, body.size(), [body]() -> const Body& { return body; });
    add_glinda(
        name,
        [=](const std::string& label) {
          glinda::parallel_for(label, partition(range).cost([&](Index i) { return body.cost(i); }), body);
        },
        [=] { Kokkos::parallel_for("peer", range, body); });
  }

  void add_control(Index n) {
    add(fmt::format("stream-{}", n), Stream(n));
    imbalanced_.pop_back();
  }

  template <class Terms>
  void add_sum(const std::string& name, const Terms& terms) {
    const Summed<Terms> body{terms};
    const HostRange range(0, body.size());
    add_sum_peers(suite_, name, body.size(), body);
    const auto with = [](auto reduce) {
      double sum = 0;
      reduce(sum);
      sink = sum;
    };
    add_glinda(
        name,
        [=](const std::string& label) {
          with([&](double& sum) { glinda::parallel_reduce(label, range, body, sum); });
        },
        [=] { with([&](double& sum) { Kokkos::parallel_reduce("peer", range, body, sum); }); });
  }

  /// Compiles the same ten loops with each namespace.
  void add_compile_times() {
    for (const std::string space : {"kokkos", "glinda"}) {
      suite_.add_self_timed("compile-ten-loops", space, [space] {
        const std::string command =
            "sh '" GLINDA_COMPILE_TEN_LOOPS "' " + std::string(space == "kokkos" ? "-DPLAIN_KOKKOS" : "");
        return seconds_of([&] {
          // NOLINTNEXTLINE(concurrency-mt-unsafe)
          if (std::system(command.c_str()) != 0) throw std::runtime_error("failed: " + command);
        });
      });
    }
    suite_.run();
  }

  void report() const {
    suite_.print_table();
    std::vector<double> vs_default;
    std::vector<double> vs_best;
    std::vector<double> above_10us;
    std::vector<double> first_calls;
    std::vector<double> tenth_calls;
    fmt::print("\n{:<26}{:>10}{:>14}{:>12}{:>12}  plan\n", "speed relative to", "kokkos", "best peer",
               "first call", "tenth call");
    for (const auto& [name, plan] : plans_) {
      const double tuned = suite_.seconds(name, "glinda");
      if (std::isnan(tuned)) continue;
      const double kokkos = suite_.seconds(name, "kokkos");
      const double best = suite_.best_seconds(name, peer_names);
      const double first = kokkos / suite_.seconds(name, "first-call");
      const double tenth = tuned / suite_.seconds(name, "tenth-call");
      fmt::print("{:<26}{:>10.2f}{:>14.2f}{:>12.2f}{:>12.2f}  {}\n", name, kokkos / tuned, best / tuned,
                 first, tenth, plan);
      if (std::ranges::count(imbalanced_, name) > 0) {
        vs_default.push_back(kokkos / tuned);
        vs_best.push_back(best / tuned);
      }
      if (best > 10e-6) above_10us.push_back(best / tuned);
      if (best > 10e-6) tenth_calls.push_back(tenth);
      if (kokkos > 1e-3) first_calls.push_back(first);
    }
    fmt::print("\n");
    print_figure("loops_vs_kokkos_default", geometric_mean(vs_default));
    print_figure("loops_vs_best_peer", geometric_mean(vs_best));
    print_figure("loops_worst_vs_best_peer", worst(above_10us));
    print_figure("loops_first_call_vs_kokkos_default", worst(first_calls));
    print_figure("loops_tenth_call_vs_tuned", worst(tenth_calls));
    print_figure("loops_call_overhead_ns",
                 1e9 * (suite_.seconds("stream-100", "glinda") - suite_.seconds("stream-100", "serial")));
    print_figure("loops_compile_time_ratio", suite_.seconds("compile-ten-loops", "glinda") /
                                                 suite_.seconds("compile-ten-loops", "kokkos"));
  }

 private:
  /// Runs the workload. Early calls are timed under new labels, with threads and caches warmed by `plain`.
  void add_glinda(const std::string& name, const std::function<void(const std::string&)>& run,
                  const std::function<void()>& plain) {
    suite_.add(
        name, "glinda", [&] { run(name); }, 12);
    for (const int call : {1, 10}) {
      suite_.add_self_timed(name, call == 1 ? "first-call" : "tenth-call", [&, call] {
        const std::string label = name + std::to_string(++labels_);
        for (double spent = 0; spent < 0.008;) spent += seconds_of(plain);
        for (int earlier = 1; earlier < call; ++earlier) run(label);
        return seconds_of([&] { run(label); });
      });
    }
    suite_.run();
    plans_.emplace_back(name, explain(name).value_or(Explanation{}).plan);
  }

  Suite suite_;
  std::vector<std::string> imbalanced_;
  std::vector<std::pair<std::string, std::string>> plans_;
  int labels_ = 0;
};

void add_unhinted(Loops& loops) {
  loops.add("40-long-in-20000", Peak{20'000, 5'000, 40, 8, 50'000});
  loops.add("8-long-in-a-million", Peak{1'000'000, 300'000, 8, 1, 1'000'000});
  loops.add("giant-near-the-end", Peak{20'000, 19'000, 1, 150, 2'000'000});
  loops.add("peak-in-100us", Peak{2'000, 500, 16, 8, 4'000});
  loops.add("ramp", Lengths{generate<int>("ramp", 20'000, [](Index i) { return i / 50; })});
  const auto moving = std::make_shared<Peak>(Peak{20'000, 0, 200, 8, 10'000});
  loops.add_changing("moving-peak", moving->n, [moving]() -> const Peak& {
    moving->first = (moving->first + 1'237) % (moving->n - moving->count);
    return *moving;
  });
  loops.add("mandelbrot", Mandelbrot{});
  loops.add("monte-carlo", CrossSections{});
}

void add_hinted(Loops& loops) {
  std::mt19937 random(2013);
  constexpr Index n = 500'000;
  loops.add_hinted("pareto", Lengths{generate<int>("lengths", n, pareto(random, 1.5, 1000))});
  loops.add_hinted("geometric", Lengths{generate<int>("lengths", n, [&](Index) {
                     return 1 + std::geometric_distribution(0.25)(random);
                   })});
  loops.add_hinted("log-normal", Lengths{generate<int>("lengths", n, [&](Index) {
                     return 1 + std::lognormal_distribution(0.75, 1.0)(random);
                   })});
  loops.add_hinted("spmv-power-law",
                   Spmv(generate<int>("lengths", 262'144, pareto(random, 1.3, 20'000)), random));
}

}  // namespace
}  // namespace glinda::bench

int main(int argc, char** argv) {
  using namespace glinda::bench;
  const Environment environment;
  Loops loops(argc, argv);
  add_unhinted(loops);
  add_hinted(loops);
  for (const Index n : {100, 10'000, 300'000, 3'000'000, 100'000'000}) loops.add_control(n);
  for (const Index n : {1'000, 30'000, 300'000, 10'000'000})
    loops.add_sum(fmt::format("dot-{}", n), Stream(n));
  loops.add_sum("sum-40-long-in-20000", Peak{20'000, 5'000, 40, 8, 50'000});
  loops.add_compile_times();
  loops.report();
}
