#include "kernels/flyover/absorption.hpp"

#include <algorithm>

namespace glinda::flyover {
namespace {

constexpr int profile_steps = 1024;

}  // namespace

AirAbsorption::AirAbsorption(double kelvin, double humidity_pct, double pressure_kpa) {
  const double pressure = pressure_kpa / standard_pressure_kpa;
  const double warmth = kelvin / 293.15;
  // In thin, hot air a relative humidity can ask for more vapour than there is air.
  const double vapour_pct = std::min(humidity_pct * saturation_kpa(kelvin) / pressure_kpa, 100.0);
  const double cooling = std::pow(warmth, -2.5);
  classical_ = 1.84e-11 * std::sqrt(warmth) / pressure;
  relaxations_[0] = {pressure * (24 + 4.04e4 * vapour_pct * (0.02 + vapour_pct) / (0.391 + vapour_pct)),
                     cooling * 0.01275 * std::exp(-2239.1 / kelvin)};
  relaxations_[1] = {
      pressure / std::sqrt(warmth) * (9 + 280 * vapour_pct * std::exp(-4.17 * (1 / std::cbrt(warmth) - 1))),
      cooling * 0.1068 * std::exp(-3352 / kelvin)};
}

double AirAbsorption::db_per_m(double hz) const {
  double sum = classical_;
  for (const Relaxation& gas : relaxations_) sum += gas.strength * gas.hz / (gas.hz * gas.hz + hz * hz);
  return 8.686 * hz * hz * sum;
}

AbsorptionProfile::AbsorptionProfile(const Weather& weather, double ceiling_m)
    : step_m_(ceiling_m / profile_steps), sums_(profile_steps + 1) {
  const Bands hz = over_bands([](double frequency) { return frequency; });
  std::array<double, band_count> sums{};
  for (int step = 0; step < profile_steps; ++step) {
    const WeatherLevel level = level_at(weather, (step + 0.5) * step_m_);
    const AirAbsorption air(kelvin_at(level.sound_speed_m_s), level.humidity_pct, level.pressure_kpa);
    for (int band = 0; band < band_count; ++band) {
      sums[band] += air.db_per_m(hz[band]);
      sums_[step + 1][band] = static_cast<float>(sums[band]);
    }
  }
}

Bands AbsorptionProfile::mean_db_per_m(double low_m, double high_m) const {
  // At least one step apart, or the difference of two sums would be all rounding.
  const double low = std::clamp(low_m / step_m_, 0.0, profile_steps - 1.0);
  const double high = std::clamp(high_m / step_m_, low + 1, 1.0 * profile_steps);
  const int low_step = static_cast<int>(low);
  const int high_step = std::min(static_cast<int>(high), profile_steps - 1);
  const auto low_part = static_cast<float>(low - low_step);
  const auto high_part = static_cast<float>(high - high_step);
  const auto per_step = static_cast<float>(1 / (high - low));
  const Bands* below = &sums_[low_step];
  const Bands* above = &sums_[high_step];
  Bands mean;
  for (int band = 0; band < band_count; ++band) {
    mean[band] = per_step * (above[0][band] - below[0][band] + high_part * (above[1][band] - above[0][band]) -
                             low_part * (below[1][band] - below[0][band]));
  }
  return mean;
}

}  // namespace glinda::flyover
