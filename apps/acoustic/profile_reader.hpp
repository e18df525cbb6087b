#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "kernels/flyover/weather.hpp"

namespace glinda::acoustic {

/// Notes say what was dropped, converted or filled in, and why.
using Notes = std::vector<std::string>;

struct Sounding {
  flyover::Weather weather;
  Notes notes;
  bool has_humidity = true;
  bool has_pressure = true;
  /// The file gives only the wind along +x, which has been taken as east.
  bool has_wind_along_x = false;
};

/// Reads any form of profile. `columns`, if given, replaces the names in the file. Throws std::runtime_error,
/// naming the file and the cause.
Sounding read_sounding(const std::filesystem::path& file, const std::vector<std::string>& columns = {});

/// A summer afternoon: a mixed layer under an inversion, which together form a duct aloft.
Sounding built_in_sounding();

/// A sounding as the rays of one vertical plane meet it.
struct Profile {
  rays::Atmosphere atmosphere;
  Notes notes;
};

/// Toward the east, which is +x.
inline constexpr double default_azimuth_deg = 90;

/// The azimuth is the direction of propagation, clockwise from north.
Profile read_profile(const std::filesystem::path& file, std::optional<double> azimuth_deg,
                     const std::vector<std::string>& columns = {});
Profile built_in_profile(std::optional<double> azimuth_deg);

}  // namespace glinda::acoustic
