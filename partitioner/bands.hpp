#pragma once

#include "partitioner/ranking.hpp"

namespace glinda {

/// Divides the ranks below `end` among the accelerators, one band each, and the host takes those above.
/// The accelerator that is slowest on a single element gets the cheapest band. If `host_shares`, the host
/// also takes the top of those ranks, as far as all then end together.
Split split_in_bands(const Ranking& ranking, const Machine& machine, std::int64_t end, bool host_shares);

}  // namespace glinda
