#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/flyover/spoke.hpp"

namespace glinda::flyover {

/// The sound that one ray tube brings to one point.
struct Arrival {
  double time_s = 0;
  /// The squared pressure over that 1 m from the source, from spreading alone.
  double gain = 0;
  /// The mean and the standard deviation of the ray's height.
  double mean_height_m = 0;
  double height_deviation_m = 0;
  double sin_grazing = 0;
  /// At launch: along the bearing, to its left, and up.
  Vector slowness;
  int reflections = 0;
  /// The tube's rays, and which of their crossings this is.
  int low_ray = 0;
  int high_ray = 0;
  int crossing = 0;
};

/// Replaces `arrivals[i]` with all that arrive at `distances_m[i]` along a traced spoke. Distances must rise.
void find_arrivals(const Spoke& spoke, std::span<const double> distances_m,
                   std::span<std::vector<Arrival>> arrivals);

/// The last ray that gets from the source to the ground, and how far it and the direct sound reach.
struct ShadowEdge {
  double launch_deg = 0;
  double distance_m = 0;
};

/// Nothing if all that the spoke is aimed at lies before the edge.
std::optional<ShadowEdge> find_shadow_edge(const Spoke& spoke);

}  // namespace glinda::flyover
