#pragma once

#include "tests/stress/random_case.hpp"

namespace glinda::stress {

/// Submits tasks that depend on each other at random to a Pool, and returns how many. Throws if a result
/// differs from that of running them in order.
int check_random_graph(Random& random);

}  // namespace glinda::stress
