// The image pipeline in a pool, beside its loops one after another on the GPU. All Views are in GPU memory.

#include <fmt/format.h>

#include "apps/common/kokkos_session.hpp"
#include "benchmarks/pool/batches.hpp"
#include "benchmarks/suite.hpp"

int main(int argc, char** argv) try {
  using namespace glinda::bench;
  const glinda::apps::KokkosSession kokkos;
  glinda::configure({});
  Suite suite(argc, argv, 5);
  std::vector<double> ratios;
  for (const Batch& batch : batches) {
    const auto images = batch.make<Kokkos::DefaultExecutionSpace::memory_space>();
    // A GPU wants one thread a column.
    const auto graph = [&](const auto& run) {
      for (const auto& image : images) image.for_each_stage(run, 1);
    };
    glinda::Pool pool;
    suite.add(
        batch.name(), "glinda",
        [&] {
          graph([&](const char* label, int size, const auto& body) {
            pool.parallel_for(label, glinda::partition(size).anywhere(), body);
          });
          pool.wait();
        },
        3);
    suite.add(batch.name(), "kokkos", [&] {
      graph([](const char* label, int size, const auto& body) { Kokkos::parallel_for(label, size, body); });
      Kokkos::fence();
    });
    suite.run();
    ratios.push_back(suite.seconds(batch.name(), "kokkos") / suite.seconds(batch.name(), "glinda"));
  }
  suite.print_table();
  print_figure("pool_pipeline_vs_kokkos_gpu", geometric_mean(ratios));
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
