#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "profiler/cost_profile.hpp"

namespace glinda {

/// Makes user-given costs usable: negative ones and NaNs become 0, infinite ones merely huge.
void sanitize_costs(std::span<float> costs);

/// Writes the indices of `costs`, costliest first; costs within 3 % of each other keep their order.
/// Running equal costs together makes inner loops' exits predictable on a CPU, and warps coherent on a GPU.
void sort_by_cost(std::span<const float> costs, std::uint16_t* order);

/// Appends up to three segments for costs that start at element `first`: the costliest element if it stands
/// out, and the means on either side of it. They are in the costs' own unit.
void summarize_costs(std::span<const float> costs, std::int64_t first, std::vector<Segment>& out);

}  // namespace glinda
