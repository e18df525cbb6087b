#pragma once

// What a user gets by hand, with the same body, flags and threads as Glinda.

#include <tbb/blocked_range.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "apps/common/kokkos_session.hpp"
#include "benchmarks/suite.hpp"
#include "glinda/glinda.hpp"

namespace glinda::bench {

using Host = Kokkos::DefaultHostExecutionSpace;
using Index = std::int64_t;
using HostRange = Kokkos::RangePolicy<Host, Kokkos::IndexType<Index>>;
using DynamicHostRange =
    Kokkos::RangePolicy<Host, Kokkos::IndexType<Index>, Kokkos::Schedule<Kokkos::Dynamic>>;
template <class Value>
using HostView = Kokkos::View<Value*, Kokkos::HostSpace>;

inline const std::vector<std::string> peer_names{"kokkos",     "dynamic", "omp-1", "omp-64",
                                                 "omp-guided", "tbb",     "serial"};

/// Starts Kokkos, gives oneTBB as many threads, and keeps benchmarks out of the user's tuning database.
class Environment {
 public:
  Environment() { forget(); }

  /// Glinda then knows nothing, as in a first run.
  static void forget() { configure({}); }

 private:
  apps::KokkosSession kokkos_;
  tbb::global_control threads_{tbb::global_control::max_allowed_parallelism,
                               static_cast<std::size_t>(Host().concurrency())};
};

/// Past this size, handing out single elements takes minutes, and cannot be the best.
inline constexpr Index max_size_for_single_elements = 4'000'000;

/// `make_body()` gives the functor for the next call.
template <class MakeBody>
void add_peers(Suite& suite, const std::string& workload, Index n, MakeBody make_body) {
  suite.add(workload, "kokkos", [=] { Kokkos::parallel_for("peer", HostRange(0, n), make_body()); });
  suite.add(workload, "dynamic", [=] { Kokkos::parallel_for("peer", DynamicHostRange(0, n), make_body()); });
  for (const int chunk : {1, 64}) {
    if (chunk == 1 && n > max_size_for_single_elements) continue;
    suite.add(workload, "omp-" + std::to_string(chunk), [=] {
      const auto& body = make_body();
#pragma omp parallel for schedule(dynamic, chunk)
      for (Index i = 0; i < n; ++i) body(i);
    });
  }
  suite.add(workload, "omp-guided", [=] {
    const auto& body = make_body();
#pragma omp parallel for schedule(guided)
    for (Index i = 0; i < n; ++i) body(i);
  });
  suite.add(workload, "tbb", [=] {
    const auto& body = make_body();
    tbb::parallel_for(tbb::blocked_range<Index>(0, n), [&body](const tbb::blocked_range<Index>& range) {
      for (Index i = range.begin(), end = range.end(); i < end; ++i) body(i);
    });
  });
  suite.add(workload, "serial", [=] {
    const auto& body = make_body();
    for (Index i = 0; i < n; ++i) body(i);
  });
}

/// Sums go here, so that the compiler cannot drop them.
inline volatile double sink = 0;

template <class Body>
void add_sum_peers(Suite& suite, const std::string& workload, Index n, Body body) {
  const auto add = [&](const std::string& contender, auto sum_of) {
    suite.add(workload, contender, [=] {
      double sum = 0;
      sum_of(sum);
      sink = sum;
    });
  };
  add("kokkos", [=](double& sum) { Kokkos::parallel_reduce("peer", HostRange(0, n), body, sum); });
  add("dynamic", [=](double& sum) { Kokkos::parallel_reduce("peer", DynamicHostRange(0, n), body, sum); });
  for (const int chunk : {1, 64}) {
    if (chunk == 1 && n > max_size_for_single_elements) continue;
    add("omp-" + std::to_string(chunk), [=](double& result) {
      double sum = 0;
#pragma omp parallel for schedule(dynamic, chunk) reduction(+ : sum)
      for (Index i = 0; i < n; ++i) body(i, sum);
      result = sum;
    });
  }
  add("omp-guided", [=](double& result) {
    double sum = 0;
#pragma omp parallel for schedule(guided) reduction(+ : sum)
    for (Index i = 0; i < n; ++i) body(i, sum);
    result = sum;
  });
  add("tbb", [=](double& result) {
    const auto part = [&body](const tbb::blocked_range<Index>& range, double sum) {
      for (Index i = range.begin(), end = range.end(); i < end; ++i) body(i, sum);
      return sum;
    };
    result = tbb::parallel_reduce(tbb::blocked_range<Index>(0, n), 0.0, part, std::plus<>());
  });
  add("serial", [=](double& result) {
    double sum = 0;
    for (Index i = 0; i < n; ++i) body(i, sum);
    result = sum;
  });
}

}  // namespace glinda::bench
