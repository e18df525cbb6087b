#include "kernels/sparse/triangles.hpp"

#include <numeric>

#include "kernels/sparse/triangle_bodies.hpp"

namespace glinda::sparse {

struct Triangles::Data {
  OrientedGraph graph;

  HostRange vertices() const { return {0, graph.counts.extent_int(0)}; }

  template <class Use>
  auto with_variants(const Use& use) const {
    return use(ranges("marks", MarkTargets{graph}), each("merge", MergeLists{graph}),
               each("search", SearchLists{graph}));
  }
};

Triangles::Triangles(const Matrix& graph) {
  const Matrix oriented = orient_by_degree(graph);
  data_ = std::make_unique<Data>(Data{{reads(to_view("starts", oriented.starts)).unchanging(),
                                       reads(to_view("targets", oriented.indices)).unchanging(),
                                       writes(HostView<std::int64_t>("counts", graph.rows)).by_row()}});
}

Triangles::~Triangles() = default;

std::int64_t Triangles::count(Engine engine) {
  const OrientedGraph& graph = data_->graph;
  if (engine == Engine::kokkos) {
    Kokkos::parallel_for("triangles baseline", data_->vertices(), MergeLists{graph});
  } else {
    data_->with_variants([&](const auto&... variants) {
      glinda::parallel_variants(label, partition(data_->vertices()).cost(OutDegree{graph.starts}).anywhere(),
                                variants...);
    });
  }
  return std::reduce(graph.counts.data(), graph.counts.data() + graph.counts.size());
}

std::vector<std::string> Triangles::check() const {
  return data_->with_variants(
      [&](const auto&... variants) { return glinda::check_variants(data_->vertices(), 0, variants...); });
}

}  // namespace glinda::sparse
