#pragma once

#include <Kokkos_Core.hpp>

#include "benchmarks/suite.hpp"

namespace glinda::bench {

using HostLoop = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::IndexType<int>>;

// Each runs its benchmarks and prints its figures.
void bench_tiny_tasks(Suite& suite);
void bench_pipeline(Suite& suite);
void bench_mixes(Suite& suite);
void bench_deadlines(Suite& suite);
void bench_targets(Suite& suite);

}  // namespace glinda::bench
