#pragma once

#include <span>

#include "partitioner/schedule.hpp"

namespace glinda {

/// Whether the profile can be trusted for the next call. If not, work is handed out in much smaller pieces.
enum class Costs { steady, shifting };

/// How many segments a profile of this much work should keep. Short loops cannot afford to time many.
std::size_t segment_budget(double work, int workers);

/// Adds one queue for each of `workers`, of equal cost: the heavy elements first, longest to shortest, then
/// one contiguous run of the rest, so that a flat loop keeps the locality of a static schedule.
void add_balanced_queues(Schedule& schedule, std::span<const Segment> segments, int workers, Costs costs);

/// Adds one queue with the segments, costliest first, so that a warp's elements cost about the same.
/// Host workers may steal from it, and its tickets are sized for them.
void add_device_queue(Schedule& schedule, std::vector<Segment> segments, int host_workers);

}  // namespace glinda
