#include "apps/sparse/commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>
#include <numeric>

#include "apps/common/kokkos_session.hpp"
#include "apps/common/stopwatch.hpp"
#include "apps/sparse/matrix_reader.hpp"
#include "glinda/explain.hpp"
#include "kernels/sparse/pagerank.hpp"
#include "kernels/sparse/triangles.hpp"

namespace glinda::sparse {
namespace {

using Json = nlohmann::ordered_json;

struct Times {
  int runs = 0;
  double glinda = 0;
  double kokkos = 0;
};

/// The median of the later half of the runs, by when tuning has settled. Glinda runs last, and leaves the
/// result.
Times time_both(const Options& options, const std::function<void(Engine)>& run) {
  Times times;
  for (const Engine engine : {Engine::kokkos, Engine::glinda}) {
    std::vector<double> seconds;
    for (double spent = 0;
         options.runs > 0 ? std::ssize(seconds) < options.runs : spent < 0.25 && seconds.size() < 200;
         spent += seconds.back()) {
      const apps::Stopwatch stopwatch;
      run(engine);
      seconds.push_back(stopwatch.seconds());
    }
    times.runs = static_cast<int>(seconds.size());
    std::sort(seconds.begin() + times.runs / 2, seconds.end());
    (engine == Engine::glinda ? times.glinda : times.kokkos) = seconds[times.runs / 2 + (times.runs - 1) / 4];
  }
  return times;
}

/// The plan of the loop, and of the loop that it chose to call, if any.
std::pair<std::string, std::string> plan_and_devices(std::string_view label) {
  const std::optional<Explanation> outer = explain(label);
  if (!outer) return {"none", "host"};
  const std::string chosen = outer->plan.substr(outer->plan.find('@') + 1);
  const std::optional<Explanation> inner = explain(fmt::format("{} {}", label, chosen));
  return inner ? std::pair(chosen + ", " + inner->plan, inner->devices())
               : std::pair(outer->plan, outer->devices());
}

void print(const Options& options, const Matrix& matrix, const Json& result, std::string_view label,
           const Times& times) {
  const auto [plan, devices] = plan_and_devices(label);
  Json all{{"rows", matrix.rows}, {"cols", matrix.columns}, {"entries", matrix.entries()}};
  all.update(result);
  all.update({{"plan", plan}, {"devices", devices}, {"runs", times.runs}});
  if (options.json) {
    all.update({{"seconds", times.glinda}, {"kokkos_seconds", times.kokkos}});
    return fmt::print("{}\n", all.dump());
  }
  for (const auto& item : all.items()) {
    fmt::print("{:<12}{}\n", item.key() + ":",
               item.value().is_string() ? item.value().get<std::string>() : item.value().dump());
  }
  fmt::print("{:<12}{}, against {} in plain Kokkos: {:.2f} times as fast\n",
             "time:", format_seconds(times.glinda), format_seconds(times.kokkos),
             times.kokkos / times.glinda);
}

Matrix read_graph(const Options& options) {
  Matrix graph = read_matrix(options.file);
  if (graph.rows != graph.columns) {
    throw std::runtime_error(fmt::format("{} is {} by {}, but a graph's matrix must be square",
                                         options.file.string(), graph.rows, graph.columns));
  }
  return graph;
}

}  // namespace

void run_spmv(const Options& options) {
  const Matrix matrix = read_matrix(options.file);
  std::vector<double> x(matrix.columns);
  std::vector<double> y(matrix.rows);
  for (int j = 0; j < matrix.columns; ++j) x[j] = 1 + j % 7;
  const apps::KokkosSession kokkos;
  Spmv spmv(matrix);
  const Times times = time_both(options, [&](Engine engine) { spmv.multiply(x, y, engine); });
  print(options, matrix, {{"sum_y", std::accumulate(y.begin(), y.end(), 0.0)}}, Spmv::label, times);
}

void run_pagerank(const Options& options) {
  const Matrix graph = read_graph(options);
  const apps::KokkosSession kokkos;
  PageRank pagerank(graph);
  PageRank::Result result;
  const Times times = time_both(options, [&](Engine engine) { result = pagerank.solve(engine); });
  std::vector<int> vertices(graph.rows);
  std::iota(vertices.begin(), vertices.end(), 0);
  std::vector<int> best(std::min(graph.rows, 5));
  std::ranges::partial_sort_copy(vertices, best, [&](int a, int b) {
    return std::pair(-result.ranks[a], a) < std::pair(-result.ranks[b], b);
  });
  Json top = Json::array();
  for (const int vertex : best) top.push_back({{"vertex", vertex}, {"rank", result.ranks[vertex]}});
  print(options, graph, {{"iterations", result.iterations}, {"top", top}}, Spmv::label, times);
}

void run_triangles(const Options& options) {
  const Matrix graph = read_graph(options);
  const apps::KokkosSession kokkos;
  Triangles triangles(graph);
  std::int64_t count = 0;
  const Times times = time_both(options, [&](Engine engine) { count = triangles.count(engine); });
  print(options, graph, {{"triangles", count}}, Triangles::label, times);
}

}  // namespace glinda::sparse
