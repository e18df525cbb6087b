#pragma once

#include "benchmarks/suite.hpp"

namespace glinda::bench {

/// Prints split_vs_exhaustive and split_solve_ms. Both concern the solver alone, on simulated machines.
void report_solver(Suite& suite);

}  // namespace glinda::bench
