// Each public call beside the Kokkos code that it replaces. A cold call is a process's first, with nothing
// stored.

#include <malloc.h>

#include <fstream>

#include "benchmarks/interfaces/ledger.hpp"
#include "benchmarks/workloads.hpp"
#include "glinda/pool.hpp"

namespace glinda::bench {
namespace {

using Teams = Kokkos::TeamPolicy<Host>;
using Tiles = Kokkos::MDRangePolicy<Host, Kokkos::Rank<2>, Kokkos::IndexType<int>>;
using Run = std::function<void()>;

struct Rivals {
  Run glinda;
  Run peer;
};

/// `call(api)` runs a loop through either library, which differ in one word.
template <class Call>
Rivals one_word_apart(const Call& call) {
  return {[=] {
            call([](const auto&... arguments) { glinda::parallel_for("loop", arguments...); },
                 [](auto&&... arguments) { glinda::parallel_reduce("loop", arguments...); });
          },
          [=] {
            call([](const auto&... arguments) { Kokkos::parallel_for("loop", arguments...); },
                 [](auto&&... arguments) { Kokkos::parallel_reduce("loop", arguments...); });
          }};
}

HostView<double> prices(Index n) {
  return generate<double>("prices", n,
                          [](Index i) { return 60 + 40 * std::sin(0.37 * static_cast<double>(i)); });
}

/// Cells of a particle code, 1 in 50 of them crowded. Cell i has the particles from first(i) to first(i + 1).
struct Cells {
  using value_type = float;

  HostView<int> first;
  HostView<float> charge;
  HostView<float> field;

  explicit Cells(Index n) : first("first", n + 1), field("field", n) {
    std::mt19937 random(n);
    for (Index i = 0; i < n; ++i)
      first(i + 1) = first(i) + static_cast<int>(random() % (random() % 50 == 0 ? 200 : 6));
    charge = generate<float>("charge", first(n), [](Index k) { return 1 + k % 3; });
  }

  KOKKOS_FUNCTION int offset(Index i) const { return first(i); }
  KOKKOS_FUNCTION float item(Index /*cell*/, Index k) const { return 1 / (1 + charge(k) * charge(k)); }
  KOKKOS_FUNCTION void finish(Index i, float sum) const { field(i) = sum; }
  KOKKOS_FUNCTION void operator()(Index i) const {
    float sum = 0;
    for (int k = first(i); k < first(i + 1); ++k) sum += item(i, k);
    finish(i, sum);
  }
};

/// The cube root of each price by Newton's method, from a poor start.
struct CubeRoots {
  struct State {
    double cube, root;
  };
  HostView<double> cubes;
  HostView<double> roots;

  KOKKOS_FUNCTION State start(Index i) const { return {cubes(i), cubes(i)}; }
  KOKKOS_FUNCTION static bool step(State& state) {
    const double change = (state.root - state.cube / (state.root * state.root)) / 3;
    state.root -= change;
    return change > 1e-12;
  }
  KOKKOS_FUNCTION void finish(Index i, const State& state) const { roots(i) = state.root; }
};

/// The tax on each price, through Views or through handles.
template <class In, class Out>
struct Tax {
  In price;
  Out tax;
  KOKKOS_FUNCTION void operator()(Index i) const {
    tax(i) = price(i) * (0.1 + price(i) * 0.002) / (1 + price(i) * 0.01);
  }
};

using PlainTax = Tax<HostView<double>, HostView<double>>;

PlainTax tax_on(Index n) { return {prices(n), HostView<double>("tax", n)}; }

Tax<ReadsByRow<HostView<double>>, WritesByRow<HostView<double>>> with_handles(const PlainTax& plain) {
  return {reads(plain.price).by_row(), writes(plain.tax).by_row()};
}

Rivals for_range(Index n) {
  return one_word_apart([n, tax = tax_on(n)](auto loop, auto) { loop(HostRange(0, n), tax); });
}

Rivals for_hinted(Index n) {
  const Cells cells(n);
  const auto crowd = [first = cells.first](Index i) { return first(i + 1) - first(i); };
  return {[=] { glinda::parallel_for("loop", partition(HostRange(0, n)).cost(crowd), cells); },
          [=] { Kokkos::parallel_for("loop", HostRange(0, n), cells); }};
}

/// One label for five inputs in turn, in which no, few or all prices are compounded.
Rivals for_varying(Index n) {
  return one_word_apart([n, tax = tax_on(n)](auto loop, auto) {
    for (const double limit : {0, 101, 21, 0, 40}) {
      loop(HostRange(0, n), [&tax, limit](Index i) {
        if (tax.price(i) < limit) tax.tax(i) = std::pow(1.001, tax.price(i));
      });
    }
  });
}

Rivals for_anywhere(Index n) {
  const PlainTax plain = tax_on(n);
  const auto handled = with_handles(plain);
  return {[=] { glinda::parallel_for("loop", partition(HostRange(0, n)).anywhere(), handled); },
          [=] { Kokkos::parallel_for("loop", HostRange(0, n), plain); }};
}

/// An image of n pixels inside a border.
struct Image {
  int side;
  Kokkos::View<float**, Kokkos::HostSpace> in;
  Kokkos::View<float**, Kokkos::HostSpace> out;

  explicit Image(Index n)
      : side(static_cast<int>(std::lround(std::sqrt(n)))),
        in("in", side + 2, side + 2),
        out("out", side + 2, side + 2) {
    for (std::size_t i = 0; i < in.size(); ++i) in.data()[i] = static_cast<float>(i * 31 % 256);
  }

  Tiles pixels() const { return {{1, 1}, {side + 1, side + 1}}; }
  Teams rows() const { return {side, Kokkos::AUTO}; }
  float edge(int y, int x) const {
    return std::abs(in(y + 1, x + 1) - in(y - 1, x - 1)) + std::abs(in(y + 1, x - 1) - in(y - 1, x + 1));
  }
  float row_edges(const Teams::member_type& team) const {
    float sum = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, side),
        [&](int x, float& part) { part += edge(team.league_rank() + 1, x + 1); }, sum);
    return sum;
  }
};

Rivals for_tiles(Index n) {
  const Image image(n);
  const auto body = [image](int y, int x) { image.out(y, x) = image.edge(y, x); };
  return one_word_apart([=](auto loop, auto) { loop(image.pixels(), body); });
}

Rivals for_teams(Index n) {
  const Image image(n);
  const auto body = [image](const Teams::member_type& team) {
    image.out(team.league_rank(), 0) = image.row_edges(team);
  };
  return one_word_apart([=](auto loop, auto) { loop(image.rows(), body); });
}

template <class Policy, class Body>
Rivals summing(const Policy& policy, const Body& body) {
  return one_word_apart([=](auto, auto reduce) {
    double sum = 0;
    reduce(policy, body, sum);
    sink = sum;
  });
}

auto variance_of(Index n) {
  return [price = prices(n)](Index i, double& sum) { sum += (price(i) - 60) * (price(i) - 60); };
}

Rivals reduce_sum(Index n) { return summing(HostRange(0, n), variance_of(n)); }

Rivals reduce_any_order(Index n) {
  const auto body = variance_of(n);
  return {[=] {
            double sum = 0;
            glinda::parallel_reduce("loop", partition(HostRange(0, n)).any_order(), body, sum);
            sink = sum;
          },
          summing(HostRange(0, n), body).peer};
}

Rivals reduce_min_loc(Index n) {
  using Cheapest = Kokkos::MinLoc<double, Index, Kokkos::HostSpace>;
  const auto body = [price = prices(n)](Index i, Cheapest::value_type& best) {
    if (price(i) < best.val) best.val = price(i), best.loc = i;
  };
  return one_word_apart([=](auto, auto reduce) {
    Cheapest::value_type best;
    reduce(HostRange(0, n), body, Cheapest(best));
    sink = best.val;
  });
}

/// The body skips each price that is too low to give a new maximum.
Rivals reduce_pruned(Index n) {
  const auto body = [price = prices(n)](Index i, double& most) {
    if (price(i) > most) most = std::max(most, price(i) * std::tanh(price(i)));
  };
  return one_word_apart([=](auto, auto reduce) {
    double most = 0;
    reduce(HostRange(0, n), body, Kokkos::Max<double, Kokkos::HostSpace>(most));
    sink = most;
  });
}

Rivals reduce_tiles(Index n) {
  const Image image(n);
  return summing(image.pixels(), [image](int y, int x, double& sum) { sum += image.edge(y, x); });
}

Rivals reduce_teams(Index n) {
  const Image image(n);
  return summing(image.rows(),
                 [image](const Teams::member_type& team, double& sum) { sum += image.row_edges(team); });
}

Rivals scan(Index n) {
  const auto body = [tax = tax_on(n)](Index i, double& sum, bool is_final) {
    sum += tax.price(i);
    if (is_final) tax.tax(i) = sum;
  };
  return {[=] { glinda::parallel_scan("loop", HostRange(0, n), body); },
          [=] { Kokkos::parallel_scan("loop", HostRange(0, n), body); }};
}

Rivals steps(Index n) {
  const CubeRoots roots{prices(n), HostView<double>("roots", n)};
  return {[=] { parallel_steps("loop", HostRange(0, n), roots); },
          [=] { Kokkos::parallel_for("loop", HostRange(0, n), StepToEnd<CubeRoots>{roots}); }};
}

Rivals items(Index n) {
  const Cells cells(n);
  return {[=] { parallel_items("loop", HostRange(0, n), cells); },
          [=] { Kokkos::parallel_for("loop", HostRange(0, n), cells); }};
}

/// The peer knows beforehand that neither is better.
Rivals variants(Index n) {
  const PlainTax tax = tax_on(n);
  const auto by_ranges = [tax](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) tax(i);
  };
  return {[=] { parallel_variants("loop", HostRange(0, n), each("each", tax), ranges("ranges", by_ranges)); },
          [=] { Kokkos::parallel_for("loop", HostRange(0, n), tax); }};
}

/// Eight loops on data of their own, as tasks or one after another.
Rivals pooled(Index n) {
  std::vector<PlainTax> shops;
  while (shops.size() < 8) shops.push_back(tax_on(n));
  return {[=, pool = std::make_shared<Pool>()] {
            for (const PlainTax& shop : shops)
              pool->parallel_for("loop", HostRange(0, n), with_handles(shop));
            pool->wait();
          },
          [=] {
            for (const PlainTax& shop : shops) Kokkos::parallel_for("loop", HostRange(0, n), shop);
          }};
}

Rivals checking(Index n) {
  const Tax<HostView<double>, Writes<HostView<double>>> tax{prices(n), writes(HostView<double>("tax", n))};
  return {[=] {
            sink = static_cast<double>(
                check_variants(HostRange(0, n), 1e-12, each("a", tax), each("b", tax)).size());
          },
          {}};
}

Rivals explaining(Index n) {
  return {[loop = for_hinted(n).glinda] {
            if (!explain("loop")) loop();
          },
          {}};
}

double status_megabytes(const std::string& field) {
  std::ifstream status("/proc/self/status");
  double kilobytes = NAN;
  for (std::string word; status >> word && word != field;) {
  }
  status >> kilobytes;
  return kilobytes / 1024;
}

/// What the first calls add to the resident memory at its highest.
double added_peak_megabytes(const Run& run) {
  if (!run) return NAN;
  Environment::forget();
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";  // Resets the high-water mark.
  const double before = status_megabytes("VmRSS:");
  for (int call = 0; call < 20; ++call) run();
  return std::max(status_megabytes("VmHWM:") - before, 0.0);
}

void measure(Suite& suite, Ledger& ledger, const std::string& interface, Rivals (*make)(Index)) {
  const std::array rivals{make(1000), make(100'000), make(1'000'000)};
  for (std::size_t size = 0; size < rivals.size(); ++size) {
    suite.add_self_timed(workload_name(interface, size), "cold", [&run = rivals.at(size).glinda] {
      Environment::forget();
      return seconds_of(run);
    });
  }
  suite.run();
  Environment::forget();
  for (std::size_t size = 0; size < rivals.size(); ++size) {
    suite.add(workload_name(interface, size), "warm", rivals.at(size).glinda, 30);
    if (rivals.at(size).peer) suite.add(workload_name(interface, size), "peer", rivals.at(size).peer);
  }
  suite.run();
  for (std::size_t size = 0; size < rivals.size(); ++size) {
    if (std::isnan(suite.seconds(workload_name(interface, size), "warm"))) continue;
    ledger.enter(suite, interface, size,
                 {added_peak_megabytes(rivals.at(size).glinda), added_peak_megabytes(rivals.at(size).peer)});
  }
}

}  // namespace

void measure_calls(Suite& suite, Ledger& ledger) {
  const Environment environment;
  const std::vector<std::pair<std::string, Rivals (*)(Index)>> interfaces{
      {"for-range", for_range},
      {"for-hinted", for_hinted},
      {"for-varying", for_varying},
      {"for-anywhere", for_anywhere},
      {"for-tiles", for_tiles},
      {"for-teams", for_teams},
      {"reduce-sum", reduce_sum},
      {"reduce-any-order", reduce_any_order},
      {"reduce-min-loc", reduce_min_loc},
      {"reduce-pruned", reduce_pruned},
      {"reduce-tiles", reduce_tiles},
      {"reduce-teams", reduce_teams},
      {"scan", scan},
      {"steps", steps},
      {"items", items},
      {"variants", variants},
      {"pool", pooled},
      {"check-variants", checking},
      {"explain", explaining}};
  for (const auto& [name, make] : interfaces) measure(suite, ledger, name, make);
}

}  // namespace glinda::bench
