#include "tests/stress/loops.hpp"

#include <algorithm>
#include <optional>
#include <sstream>
#include <stdexcept>

#include "glinda/pool.hpp"
#include "kernels/to_view.hpp"
#include "tests/stress/bodies.hpp"
#include "tests/stress/compare.hpp"

namespace glinda::stress {
namespace {

using Range = Kokkos::RangePolicy<Host, Kokkos::IndexType<Index>>;
using DynamicRange = Kokkos::RangePolicy<Host, Kokkos::IndexType<int>, Kokkos::Schedule<Kokkos::Dynamic>>;
using Tiles = Kokkos::MDRangePolicy<Host, Kokkos::Rank<2>>;

/// The arguments of one call. A reduction sets `total`.
struct Call {
  std::string_view label;
  Index begin;
  Element element;
  Reads<HostView<double>> hints;
  std::optional<Index> total;

  Range range() const { return {begin, element.end}; }
  auto hinted() const { return partition(range()).cost(hints); }
  auto anywhere() const { return partition(range()).anywhere(); }
  Index grid_rows() const { return (element.end - begin + Grid::width - 1) / Grid::width; }
  // Kokkos refuses an empty grid.
  Tiles tiles() const { return {{0, 0}, {std::max<Index>(grid_rows(), 1), Grid::width}}; }
  Kokkos::TeamPolicy<Host> teams() const { return {static_cast<int>(grid_rows()), Kokkos::AUTO}; }

  template <class Value, class Policy, class Body>
  void reduce(const Policy& policy, const Body& body) {
    Value sum = -1;
    glinda::parallel_reduce(label, policy, body, sum);
    total = static_cast<Index>(sum);
  }

  template <class Policy, class... More>
  void race(const Policy& policy, const More&... more) const {
    parallel_variants(label, policy, each("each", element), ranges("ranges", Ranges{element}), more...);
  }
};

struct Interface {
  std::string_view label;
  void (*run)(Call&);
};

const std::vector<Interface> interfaces{
    {"for", [](Call& c) { glinda::parallel_for(c.label, c.range(), c.element); }},
    {"for dynamic",
     [](Call& c) { glinda::parallel_for(c.label, DynamicRange(c.begin, c.element.end), c.element); }},
    {"for hinted", [](Call& c) { glinda::parallel_for(c.label, c.hinted(), c.element); }},
    {"for anywhere", [](Call& c) { glinda::parallel_for(c.label, c.anywhere(), c.element); }},
    {"for hinted anywhere", [](Call& c) { glinda::parallel_for(c.label, c.hinted().anywhere(), c.element); }},
    {"for tiles",
     [](Call& c) {
       glinda::parallel_for(c.label, c.tiles(), Unsummed<Grid>{{c.element, c.begin}});
     }},
    {"for teams",
     [](Call& c) {
       glinda::parallel_for(c.label, c.teams(), Unsummed<Teams>{{{c.element, c.begin}}});
     }},
    {"reduce", [](Call& c) { c.reduce<double>(c.range(), Sum<double>{c.element}); }},
    {"reduce hinted", [](Call& c) { c.reduce<double>(c.hinted(), Sum<double>{c.element}); }},
    {"reduce hinted anywhere",
     [](Call& c) { c.reduce<Index>(c.hinted().anywhere(), Sum<Index>{c.element}); }},
    {"reduce tiles",
     [](Call& c) {
       c.reduce<double>(c.tiles(), Grid{c.element, c.begin});
     }},
    {"reduce teams",
     [](Call& c) {
       c.reduce<double>(c.teams(), Teams{{c.element, c.begin}});
     }},
    {"scan", [](Call& c) { glinda::parallel_scan(c.label, c.range(), Scan{c.element}); }},
    {"steps", [](Call& c) { parallel_steps(c.label, c.range(), Stepper{c.element}); }},
    {"steps hinted anywhere",
     [](Call& c) { parallel_steps(c.label, c.hinted().anywhere(), Stepper{c.element}); }},
    {"items", [](Call& c) { parallel_items(c.label, c.range(), Items{c.element}); }},
    {"items anywhere", [](Call& c) { parallel_items(c.label, c.anywhere(), Items{c.element}); }},
    {"pooled steps",
     [](Call& c) { Pool().parallel_steps(c.label, c.hinted().anywhere(), Stepper{c.element}).get(); }},
    {"pooled items", [](Call& c) { Pool().parallel_items(c.label, c.anywhere(), Items{c.element}).get(); }},
    {"variants",
     [](Call& c) {
       c.race(c.range(), on_host("whole", [&c] { Ranges{c.element}(c.begin, c.element.end); }));
     }},
    {"variants hinted anywhere", [](Call& c) { c.race(c.hinted().anywhere()); }},
};

/// What the written Views must hold, worked out with no Kokkos and no Glinda.
struct Expected {
  std::vector<Index> rows, mirrored, bins;

  /// Returns the sum over all items.
  Index run(const Case& input, const Index* salts) {
    Index total = 0;
    for (Index i = input.begin; i < input.end; ++i) {
      Index sum = 0;
      for (Index k = input.offsets[i]; k < input.offsets[i + 1]; ++k) sum += value_of_item(k, salts[i]);
      rows[i] += sum + 1;
      if (i % 3 != 0) mirrored[input.end - 1 - i] += sum + 1;
      bins[i % bin_count] += sum + 1;
      total += sum;
    }
    return total;
  }
};

/// False if the pinned settings leave the loop no way to run, which Glinda must say before it changes
/// anything.
bool try_to_run(const Interface& interface, Call& call) {
  try {
    interface.run(call);
    return true;
  } catch (const Error& error) {
    if (!is_refused_by_settings(error)) throw;
    return false;
  }
}

int check(const Interface& interface, const Case& input, int calls, Random& random) {
  using kernels::to_view;
  Expected expected{std::vector<Index>(input.end, 11), std::vector<Index>(input.end, 13),
                    std::vector<Index>(bin_count, 17)};
  const HostView<Index> salts("salts", input.end);
  const Element element{
      reads(to_view("offsets", input.offsets)).unchanging(), reads(salts).by_row(),
      writes(to_view("rows", expected.rows)).by_row(),       writes(to_view("mirrored", expected.mirrored)),
      accumulates(to_view("bins", expected.bins)),           input.end};
  const auto hints = reads(to_view("hints", input.hints));
  int ran = 0;
  for (; calls > 0; --calls) {
    std::fill_n(salts.data(), input.end, static_cast<Index>(random() % 1000));
    Call call{interface.label, input.begin, element, hints, {}};
    if (try_to_run(interface, call)) {
      ++ran;
      const Index total = expected.run(input, salts.data());
      if (call.total) compare("total", &*call.total, {&total, 1});
    }
    compare("rows", element.rows.data(), expected.rows);
    compare("mirrored", element.mirrored.data(), expected.mirrored);
    compare("bins", element.bins.data(), expected.bins);
  }
  return ran;
}

}  // namespace

int check_random_loop(const Case& input, int calls, Random& random) {
  const Interface& interface = interfaces[random() % interfaces.size()];
  try {
    return check(interface, input, calls, random);
  } catch (const std::exception& error) {
    std::ostringstream message;
    message << error.what() << "\nin '" << interface.label << "', " << input.description << '\n';
    if (const auto explanation = explain(interface.label))
      message << "last variant: " << explanation->last_variant << '\n' << *explanation;
    throw std::runtime_error(message.str());
  }
}

}  // namespace glinda::stress
