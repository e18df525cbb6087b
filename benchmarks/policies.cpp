// Each other kind of call, on balanced and imbalanced work, beside the Kokkos call that it replaces.

#include <fmt/format.h>

#include "benchmarks/workloads.hpp"

namespace glinda::bench {
namespace {

using Teams = Kokkos::TeamPolicy<Host>;
template <unsigned rank>
using Tiles = Kokkos::MDRangePolicy<Host, Kokkos::Rank<rank>, Kokkos::IndexType<int>>;

struct Histogram {
  using value_type = double[];
  unsigned value_count = 256;
  HostView<double> values;

  void operator()(Index i, value_type bins) const {
    bins[static_cast<std::size_t>(i) * 97 % 256] += values(i);
  }
};

class Calls {
 public:
  Calls(int argc, char** argv) : suite_(argc, argv) {}

  template <class Policy, class Body>
  void add_for(const std::string& name, const Policy& policy, const Body& body) {
    measure(
        name, [&] { Kokkos::parallel_for(name, policy, body); },
        [&] { glinda::parallel_for(name, policy, body); });
  }

  template <class Policy, class Body, class Result>
  void add_reduce(const std::string& name, const Policy& policy, const Body& body, Result&& result) {
    measure(
        name, [&] { Kokkos::parallel_reduce(name, policy, body, result); },
        [&] { glinda::parallel_reduce(name, policy, body, result); });
  }

  void report() const {
    suite_.print_table();
    print_figure("policies_vs_kokkos", geometric_mean(ratios_));
    print_figure("policies_worst_vs_kokkos", worst(ratios_));
  }

 private:
  void measure(const std::string& name, const std::function<void()>& plain,
               const std::function<void()>& tuned) {
    suite_.add(name, "kokkos", plain);
    suite_.add(name, "glinda", tuned, 12);
    suite_.run();
    ratios_.push_back(suite_.seconds(name, "kokkos") / suite_.seconds(name, "glinda"));
  }

  Suite suite_;
  std::vector<double> ratios_;
};

void add_tiles(Calls& calls, int n) {
  const Kokkos::View<double**, Kokkos::HostSpace> a("a", n, n);
  const Kokkos::View<double**, Kokkos::HostSpace> b("b", n, n);
  const Tiles<2> inner({1, 1}, {n - 1, n - 1});
  double sum = 0;
  calls.add_for(fmt::format("stencil-{}", n), inner,
                [=](int i, int j) { b(i, j) = a(i - 1, j) + a(i + 1, j) + a(i, j - 1) + a(i, j + 1); });
  calls.add_for(fmt::format("transpose-{}", n), inner, [=](int i, int j) { b(i, j) = a(j, i); });
  calls.add_reduce(
      fmt::format("tile-sum-{}", n), inner,
      [=](int i, int j, double& partial) { partial += a(i, j) * b(i, j); }, sum);
  const Kokkos::View<float***, Kokkos::HostSpace> field("field", n, n, 3);
  calls.add_for(fmt::format("thin-3d-{}", n), Tiles<3>({0, 0, 0}, {n, n, 3}),
                [=](int i, int j, int k) { field(i, j, k) += 1; });
}

void add_teams(Calls& calls, int n) {
  const Kokkos::View<double**, Kokkos::HostSpace> a("a", n, n);
  const HostView<double> y("y", n);
  const auto row_sum = [=](const Teams::member_type& team, int length) {
    double sum = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, length),
        [&](int j, double& partial) { partial += a(team.league_rank(), j); }, sum);
    return sum;
  };
  const Teams rows(n, Kokkos::AUTO);
  double sum = 0;
  calls.add_for(fmt::format("team-rows-{}", n), rows,
                [=](const Teams::member_type& team) { y(team.league_rank()) = row_sum(team, n); });
  calls.add_for(fmt::format("team-triangle-{}", n), rows, [=](const Teams::member_type& team) {
    y(team.league_rank()) = row_sum(team, team.league_rank());
  });
  calls.add_reduce(
      fmt::format("team-sum-{}", n), rows,
      [=](const Teams::member_type& team, double& total) { total += row_sum(team, n); }, sum);
}

void add_reductions(Calls& calls, Index n) {
  const HostView<double> x = generate<double>("x", n, [](Index i) { return std::sin(i); });
  const HostRange all(0, n);
  Index count = 0;
  double most = 0;
  calls.add_reduce(
      fmt::format("count-{}", n), all, [=](Index i, Index& positive) { positive += x(i) > 0 ? 1 : 0; },
      count);
  calls.add_reduce(
      fmt::format("max-{}", n), all, [=](Index i, double& value) { value = std::max(value, x(i)); },
      Kokkos::Max<double, Kokkos::HostSpace>(most));
  calls.add_reduce(fmt::format("histogram-{}", n), all, Histogram{256, x}, HostView<double>("bins", 256));
}

}  // namespace
}  // namespace glinda::bench

int main(int argc, char** argv) {
  using namespace glinda::bench;
  const Environment environment;
  Calls calls(argc, argv);
  for (const int n : {200, 2000}) {
    add_tiles(calls, n);
    add_teams(calls, n);
    add_reductions(calls, Index{n} * n);
  }
  calls.report();
}
