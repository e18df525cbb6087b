#pragma once

#include <functional>
#include <vector>

#include "kernels/flyover/crew.hpp"

// Kokkos must be initialised for these calls. They throw std::invalid_argument if the air cannot be traced.

namespace glinda::flyover {

/// Sources and receivers must lie between the ground and the top of every site's weather. `progress` is
/// called now and then with the fraction done.
Result simulate(const Job& job, const std::function<void(double)>& progress = {});

/// The same to the bit, shared among processes that all have the whole job. Only the first gets the result.
Result simulate(const Job& job, Crew& crew, const std::function<void(double)>& progress);

/// The ways of some rays from `source`, toward and away from `target`, for drawing: in distance toward the
/// target, as far as `reach_m`, and height.
std::vector<std::vector<rays::PathPoint>> fan_paths(const Job& job, Vector source, Vector target,
                                                    double reach_m);

}  // namespace glinda::flyover
