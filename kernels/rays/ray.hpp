#pragma once

#include <cstdint>
#include <vector>

namespace glinda::rays {

/// Rays from one source, in one vertical plane.
struct Fan {
  double source_height_m = 0;
  /// The wavefront normal's angle above the horizontal, from -90 to 90.
  std::vector<double> launch_deg;
  double max_range_m = 1e6;
};

/// In radians. An exactly level ray would have no direction in which to leave the source.
inline constexpr double least_angle = 1e-7;

enum class Fate : std::uint8_t { ground, top, max_range };

/// Where a ray ended.
struct Ray {
  double range_m;
  double time_s;
  /// The first turning point; negative if the ray never turned.
  double turn_height_m;
  std::uint32_t steps;
  Fate fate;
};

/// A ray under way, in the x-z plane. Every member is 8 bytes wide, so that lanes vectorise.
struct RayState {
  /// The slowness along x, its vertical part (never negative) and its size, and the Mach number along x.
  double p, q, n, m;
  double height, x, time;
  /// The next slab to try starts at `node` and is `width` layers thick.
  std::int64_t node;
  std::uint64_t width;
  /// All ones while the ray goes down, and 0 while it goes up.
  std::int64_t down;
};

/// A ray in three dimensions, with the integrals that its amplitude needs.
struct SolidRayState : RayState {
  double cross_p, cross_m, y;
  /// The integral of dk: how far a neighbouring ray has moved sideways, per unit of sideways slowness.
  double spread;
  /// The integrals over time of the height and of its square.
  double height_sum, height2_sum;
  /// No step is taken past these values of x. If one stands within the next layer, the width falls to 0.
  double low_wall, high_wall;
};

struct PathPoint {
  double range_m = 0;
  double height_m = 0;
};

}  // namespace glinda::rays
