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

struct PathPoint {
  double range_m = 0;
  double height_m = 0;
};

}  // namespace glinda::rays
