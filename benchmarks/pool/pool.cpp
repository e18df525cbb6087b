// glinda::Pool beside StarPU, OpenMP tasks and plain Kokkos, and its policies beside each other.

#include <fmt/format.h>

#include <glinda/settings.hpp>

#include "apps/common/kokkos_session.hpp"
#include "benchmarks/pool/parts.hpp"

int main(int argc, char** argv) try {
  using namespace glinda::bench;
  const glinda::apps::KokkosSession kokkos;
  glinda::configure({.devices = "host"});
  Suite suite(argc, argv, 15);
  for (const auto part : {bench_tiny_tasks, bench_pipeline, bench_mixes, bench_deadlines, bench_targets}) {
    part(suite);
    suite.forget();
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
