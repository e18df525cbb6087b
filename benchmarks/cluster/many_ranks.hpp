#pragma once

#include "benchmarks/suite.hpp"

namespace glinda::bench {

/// Runs the real planner on 4,096 simulated ranks, and prints the table of all that the suite has timed,
/// and its own figures.
void report_many_ranks(Suite& suite);

}  // namespace glinda::bench
