#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "kernels/rays/atmosphere.hpp"

namespace glinda::acoustic {

struct Profile {
  rays::Atmosphere atmosphere;
  /// What was dropped or filled in, and why.
  std::vector<std::string> notes;
};

/// Toward the east, which is +x.
inline constexpr double default_azimuth_deg = 90;

/// Reads a `height_m,sound_speed_m_s,wind_m_s` table or a Wyoming CSV sounding. The azimuth is the direction
/// of propagation, clockwise from north. Throws std::runtime_error, naming the file and the cause.
Profile read_profile(const std::filesystem::path& file, std::optional<double> azimuth_deg);

/// A summer afternoon: a mixed layer under an inversion, which together form a duct aloft.
Profile built_in_profile(std::optional<double> azimuth_deg);

}  // namespace glinda::acoustic
