#pragma once

#include <vector>

namespace glinda::rays {

/// The air at one height above flat ground.
struct Level {
  double height_m = 0;
  double sound_speed_m_s = 0;
  /// Toward +x.
  double wind_m_s = 0;
  /// Toward +y. Only rays in three dimensions feel it.
  double crosswind_m_s = 0;
};

/// Levels from the ground (height 0) upward, joined by straight lines.
using Atmosphere = std::vector<Level>;

}  // namespace glinda::rays
