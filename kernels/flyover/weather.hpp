#pragma once

#include <vector>

#include "kernels/rays/atmosphere.hpp"

namespace glinda::flyover {

inline constexpr double zero_celsius_k = 273.15;
inline constexpr double standard_pressure_kpa = 101.325;

/// The air at one height above flat ground. Winds blow toward the east and the north.
struct WeatherLevel {
  double height_m = 0;
  double sound_speed_m_s = 0;
  double east_m_s = 0;
  double north_m_s = 0;
  double humidity_pct = 70;
  double pressure_kpa = standard_pressure_kpa;
};

/// Levels from the ground (height 0) upward, joined by straight lines.
using Weather = std::vector<WeatherLevel>;

/// The weather above a line that runs north and south.
struct Site {
  double east_m = 0;
  Weather weather;
};

/// Both for dry air.
double sound_speed_at(double kelvin);
double kelvin_at(double sound_speed_m_s);

/// The pressure of saturated water vapour, as ISO 9613-1 gives it.
double saturation_kpa(double kelvin);

WeatherLevel level_at(const Weather& weather, double height_m);

/// `part` of the way from `from` to `to`, as high as both reach.
Weather blend(const Weather& from, const Weather& to, double part);

/// The air between two heights, measured from the lower one, with x toward the east.
rays::Atmosphere slice(const Weather& weather, double low_m, double high_m);

}  // namespace glinda::flyover
