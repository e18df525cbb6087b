#include "kernels/sparse/pagerank.hpp"

#include <cmath>

#include "kernels/sparse/host_views.hpp"

namespace glinda::sparse {

PageRank::PageRank(const Matrix& graph)
    : incoming_(incoming_links(graph)), per_link_(graph.rows), product_(incoming_) {
  for (int vertex = 0; vertex < graph.rows; ++vertex) {
    if (!graph.row(vertex).empty()) per_link_[vertex] = 1.0 / static_cast<double>(graph.row(vertex).size());
  }
}

PageRank::Result PageRank::solve(Engine engine) {
  constexpr double damping = 0.85;
  constexpr double tolerance = 1e-10;
  const int n = incoming_.rows;
  Result result{std::vector<double>(n), -1};
  std::vector<double> sent(n);
  std::vector<double> received(n);
  // With nothing received and everything stranded, the first pass makes all ranks equal.
  double stranded = 1;
  while (true) {
    const auto update = [base = (1 - damping + damping * stranded) / n, ranks = result.ranks.data(),
                         sent = sent.data(), received = received.data(),
                         per_link = per_link_.data()](int i, double& change, double& without_links) {
      const double rank = base + damping * received[i];
      change += std::abs(rank - ranks[i]);
      without_links += per_link[i] == 0 ? rank : 0;
      ranks[i] = rank;
      sent[i] = rank * per_link[i];
    };
    double change = 0;
    if (engine == Engine::glinda) {
      glinda::parallel_reduce("pagerank update", HostRange(0, n), update, change, stranded);
    } else {
      Kokkos::parallel_reduce("pagerank baseline", HostRange(0, n), update, change, stranded);
    }
    ++result.iterations;
    if (change < tolerance) return result;
    product_.multiply(sent, received, engine);
  }
}

}  // namespace glinda::sparse
