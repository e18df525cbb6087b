// Sparse products and triangle counts beside their peers, on the host.
// GLINDA_BENCH_ENTRIES lowers the size of the largest generated matrix from 1e8.

#include <fmt/format.h>

#include <cstdlib>
#include <numeric>

#include "benchmarks/eigen_peer.hpp"
#include "benchmarks/matrices.hpp"
#include "benchmarks/peers.hpp"
#include "kernels/sparse/row_products.hpp"
#include "kernels/sparse/sliced_matrix.hpp"
#include "kernels/sparse/triangle_bodies.hpp"
#include "kernels/sparse/triangles.hpp"

#ifdef GLINDA_HAS_KOKKOS_KERNELS
#include <KokkosSparse_spmv.hpp>
#endif

namespace glinda::bench {
namespace {

using sparse::to_view;

struct Results {
  std::vector<double> skewed_products;
  std::vector<double> triangles_vs_default;
  std::vector<double> all;
  std::string lines;
};

double best_peer(const Suite& suite, const std::string& workload) {
  return std::fmin(suite.best_seconds(workload, peer_names),
                   suite.best_seconds(workload, {"eigen", "kk", "omp-marks"}));
}

/// Bytes a second, when all threads read one array and write another.
double memory_bandwidth(Suite& suite) {
  constexpr Index n = 50'000'000;
  const HostView<double> from("from", n);
  const HostView<double> to("to", n);
  suite.add("bandwidth", "kokkos",
            [&] { Kokkos::parallel_for(HostRange(0, n), [=](Index i) { to(i) += from(i); }); });
  suite.run();
  return 24.0 * n / suite.seconds("bandwidth", "kokkos");
}

void measure_products(Suite& suite, const std::string& name, const sparse::Matrix& matrix, double bandwidth,
                      Results& results) {
  const HostView<double> x("x", matrix.columns);
  const HostView<double> y("y", matrix.rows);
  for (int j = 0; j < matrix.columns; ++j) x(j) = 1 + j % 7;
  const sparse::RowProducts<Kokkos::HostSpace> rows{reads(to_view("starts", matrix.starts)).unchanging(),
                                                    reads(to_view("columns", matrix.indices)).unchanging(),
                                                    reads(to_view("values", matrix.values)).unchanging(),
                                                    reads(HostView<const double>(x)), writes(y).by_row()};
  sparse::Spmv spmv(matrix);
  add_peers(
      suite, name, matrix.rows, [at = &rows]() -> const auto& { return *at; });
#ifdef GLINDA_HAS_KOKKOS_KERNELS
  const KokkosSparse::CrsMatrix<double, int, Kokkos::Device<Host, Kokkos::HostSpace>, void, int> crs(
      "crs", matrix.rows, matrix.columns, static_cast<int>(matrix.entries()),
      to_view("values", matrix.values), to_view("starts", matrix.starts), to_view("columns", matrix.indices));
  suite.add(name, "kk", [&] { KokkosSparse::spmv("N", 1.0, crs, x, 0.0, y); });
#endif
  suite.add(name, "eigen", [&] { multiply_with_eigen(matrix, x.data(), y.data()); });
  suite.add(
      name, "glinda",
      [&] {
        spmv.multiply({x.data(), x.size()}, {y.data(), y.size()});
      },
      30);
  suite.run();
  const double tuned = suite.seconds(name, "glinda");
  if (std::isnan(tuned)) return;

  std::size_t sliced_bytes = 0;
  const double preparation = seconds_of([&] { sliced_bytes = sparse::SlicedMatrix(matrix).bytes(); });
  const bool sliced = explain(sparse::Spmv::label).value_or(Explanation{}).plan.ends_with("slices");
  const double bytes = (sliced ? static_cast<double>(sliced_bytes)
                               : 12.0 * static_cast<double>(matrix.entries()) + 4.0 * matrix.rows) +
                       8.0 * matrix.columns + 16.0 * matrix.rows;
  const double best = best_peer(suite, name);
  results.all.push_back(best / tuned);
  if (is_skewed(matrix)) results.skewed_products.push_back(best / tuned);
  results.lines += fmt::format(
      "{:<26}{:>10.2f}{:>14.2f}{:>10}{:>14}{:>11}\n", name, suite.seconds(name, "kokkos") / tuned,
      best / tuned, sliced ? "slices" : "rows",
      sliced && best > tuned ? fmt::format("{:.0f}", preparation / (best - tuned)) : "-",
      matrix.entries() > 5'000'000 ? fmt::format("{:.0f} %", 100 * bytes / tuned / bandwidth) : "-");
}

void measure_triangles(Suite& suite, const std::string& name, const sparse::Matrix& matrix,
                       Results& results) {
  const sparse::Matrix oriented = sparse::orient_by_degree(matrix);
  const int n = oriented.rows;
  const sparse::MergeLists merge{{reads(to_view("starts", oriented.starts)).unchanging(),
                                  reads(to_view("targets", oriented.indices)).unchanging(),
                                  writes(HostView<std::int64_t>("counts", n)).by_row()}};
  const sparse::MarkTargets marks{merge};
  sparse::Triangles triangles(matrix);
  const auto with_total = [&](const std::string& peer, const std::function<void()>& count) {
    suite.add(name, peer, [&merge, n, count] {
      count();
      sink = static_cast<double>(std::reduce(merge.counts.data(), merge.counts.data() + n));
    });
  };
  with_total("kokkos", [&] { Kokkos::parallel_for(HostRange(0, n), merge); });
  with_total("tbb", [&] { tbb::parallel_for(0, n, [&](int vertex) { merge(vertex); }); });
  for (const bool marked : {false, true}) {
    with_total(marked ? "omp-marks" : "omp-64", [&, marked] {
#pragma omp parallel for schedule(dynamic)
      for (int first = 0; first < n; first += 64) {
        if (marked) marks(first, std::min(first + 64, n));
        for (int vertex = first; !marked && vertex < std::min(first + 64, n); ++vertex) merge(vertex);
      }
    });
  }
  suite.add(
      name, "glinda", [&] { triangles.count(); }, 30);
  suite.run();
  const double tuned = suite.seconds(name, "glinda");
  if (std::isnan(tuned)) return;
  results.triangles_vs_default.push_back(suite.seconds(name, "kokkos") / tuned);
  results.all.push_back(best_peer(suite, name) / tuned);
  results.lines +=
      fmt::format("{:<26}{:>10.2f}{:>14.2f}  {}\n", name, results.triangles_vs_default.back(),
                  results.all.back(), explain(sparse::Triangles::label).value_or(Explanation{}).plan);
}

}  // namespace
}  // namespace glinda::bench

int main(int argc, char** argv) try {
  using namespace glinda::bench;
  const char* limit =
      std::getenv("GLINDA_BENCH_ENTRIES");  // NOLINT(concurrency-mt-unsafe): there is no other thread yet
  const Environment environment;
  Suite suite(argc, argv, 5);
  Results results;
  const double bandwidth = memory_bandwidth(suite);
  for (const MatrixCase& one : matrix_cases(limit != nullptr ? std::stod(limit) : 1e8)) {
    const glinda::sparse::Matrix matrix = one.make();
    Environment::forget();
    measure_products(suite, one.name, matrix, bandwidth, results);
    // Merging the lists of a larger graph takes seconds a count.
    if (matrix.entries() <= 1'000'000) measure_triangles(suite, "tri-" + one.name, matrix, results);
  }
  suite.print_table();
  fmt::print("\n{:<26}{:>10}{:>14}{:>10}{:>14}{:>11}\n{}\nMemory bandwidth: {:.1f} GB/s\n",
             "speed relative to", "kokkos", "best peer", "plan", "repaid after", "bandwidth", results.lines,
             1e-9 * bandwidth);
  print_figure("spmv_vs_best_peer", geometric_mean(results.skewed_products));
  print_figure("triangles_vs_kokkos_default", geometric_mean(results.triangles_vs_default));
  print_figure("kernels_worst_vs_best_peer", worst(results.all));
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
