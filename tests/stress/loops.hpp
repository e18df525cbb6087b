#pragma once

#include "tests/stress/random_case.hpp"

namespace glinda::stress {

/// Runs the case `calls` times through one of Glinda's calls, on new values each time. Returns how many calls
/// ran. Throws if a result differs from a serial loop's.
int check_random_loop(const Case& input, int calls, Random& random);

}  // namespace glinda::stress
