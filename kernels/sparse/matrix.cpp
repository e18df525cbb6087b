#include "kernels/sparse/matrix.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace glinda::sparse {
namespace {

template <class Map>
std::vector<Entry> map_entries(const Matrix& matrix, const Map& map) {
  std::vector<Entry> entries;
  entries.reserve(matrix.entries());
  for (int row = 0; row < matrix.rows; ++row) {
    for (const int column : matrix.row(row)) map(row, column, entries);
  }
  return entries;
}

}  // namespace

Matrix make_matrix(int rows, int columns, std::vector<Entry> entries) {
  std::vector<int> ends(rows + 1);
  for (const Entry& entry : entries) ++ends[entry.row + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<std::pair<int, double>> by_row(entries.size());
  for (const Entry& entry : entries) by_row[ends[entry.row]++] = {entry.column, entry.value};
  entries = std::vector<Entry>();

  Matrix matrix{rows, columns};
  matrix.indices.reserve(by_row.size());
  matrix.values.reserve(by_row.size());
  for (int row = 0, begin = 0; row < rows; begin = ends[row++]) {
    std::sort(by_row.begin() + begin, by_row.begin() + ends[row]);
    for (int i = begin; i < ends[row]; ++i) {
      if (i > begin && by_row[i].first == by_row[i - 1].first) {
        matrix.values.back() += by_row[i].second;
      } else {
        matrix.indices.push_back(by_row[i].first);
        matrix.values.push_back(by_row[i].second);
      }
    }
    matrix.starts.push_back(static_cast<int>(matrix.indices.size()));
  }
  return matrix;
}

Matrix incoming_links(const Matrix& graph) {
  return make_matrix(graph.columns, graph.rows, map_entries(graph, [](int from, int to, auto& out) {
                       out.push_back({to, from, 1});
                     }));
}

Matrix orient_by_degree(const Matrix& graph) {
  const int n = graph.rows;
  const auto once = [](int a, int b, auto& out) {
    if (a != b) out.push_back({std::min(a, b), std::max(a, b), 1});
  };
  const Matrix edges = make_matrix(n, n, map_entries(graph, once));
  std::vector<int> degree(n);
  for (int vertex = 0; vertex < n; ++vertex) {
    degree[vertex] += static_cast<int>(edges.row(vertex).size());
    for (const int other : edges.row(vertex)) ++degree[other];
  }
  std::vector<int> by_degree(n);
  std::iota(by_degree.begin(), by_degree.end(), 0);
  std::ranges::stable_sort(by_degree, {}, [&](int vertex) { return degree[vertex]; });
  std::vector<int> rank(n);
  for (int i = 0; i < n; ++i) rank[by_degree[i]] = i;
  return make_matrix(n, n, map_entries(edges, [&](int a, int b, auto& out) { once(rank[a], rank[b], out); }));
}

}  // namespace glinda::sparse
