#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "profiler/cost_profile.hpp"

namespace glinda {

// Costs here are a user's hints, and may be any floats.

inline constexpr std::size_t max_window = 4096;

/// Writes the indices of at most max_window `costs`, cheapest first; costs within 3 % of each other keep
/// their order. Running equal costs together makes inner loops' exits predictable on a CPU, and warps
/// coherent on a GPU. The cheapest are the most numerous, so their pass streams the window's data into the
/// cache for the rest.
void sort_by_cost(std::span<const float> costs, std::uint16_t* order);

/// Appends up to three segments for costs that start at element `first`: the costliest element if it stands
/// out, and the means on either side of it. They are in the costs' own unit.
void summarize_costs(std::span<const float> costs, std::int64_t first, std::vector<Segment>& out);

}  // namespace glinda
