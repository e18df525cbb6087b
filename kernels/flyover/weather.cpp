#include "kernels/flyover/weather.hpp"

#include <algorithm>
#include <cmath>

namespace glinda::flyover {
namespace {

constexpr double speed_squared_per_kelvin = 1.4 * 287.058;

WeatherLevel between(const WeatherLevel& a, const WeatherLevel& b, double part, double height_m) {
  const auto mix = [&](double WeatherLevel::*member) { return a.*member + part * (b.*member - a.*member); };
  return {height_m,
          mix(&WeatherLevel::sound_speed_m_s),
          mix(&WeatherLevel::east_m_s),
          mix(&WeatherLevel::north_m_s),
          mix(&WeatherLevel::humidity_pct),
          mix(&WeatherLevel::pressure_kpa)};
}

}  // namespace

double sound_speed_at(double kelvin) { return std::sqrt(speed_squared_per_kelvin * kelvin); }

double kelvin_at(double sound_speed_m_s) {
  return sound_speed_m_s * sound_speed_m_s / speed_squared_per_kelvin;
}

double saturation_kpa(double kelvin) {
  constexpr double triple_point_k = 273.16;
  return standard_pressure_kpa * std::pow(10, 4.6151 - 6.8346 * std::pow(triple_point_k / kelvin, 1.261));
}

WeatherLevel level_at(const Weather& weather, double height_m) {
  const auto high =
      std::upper_bound(weather.begin() + 1, weather.end() - 1, height_m,
                       [](double height, const WeatherLevel& level) { return height < level.height_m; });
  const WeatherLevel& low = *(high - 1);
  return between(low, *high,
                 std::clamp((height_m - low.height_m) / (high->height_m - low.height_m), 0.0, 1.0), height_m);
}

Weather blend(const Weather& from, const Weather& to, double part) {
  const double top = std::min(from.back().height_m, to.back().height_m);
  std::vector<double> heights;
  for (const Weather* weather : {&from, &to}) {
    for (const WeatherLevel& level : *weather) heights.push_back(std::min(level.height_m, top));
  }
  std::ranges::sort(heights);
  Weather blended;
  for (const double height : heights) {
    if (blended.empty() || height > blended.back().height_m + 1e-6) {
      blended.push_back(between(level_at(from, height), level_at(to, height), part, height));
    }
  }
  return blended;
}

rays::Atmosphere slice(const Weather& weather, double low_m, double high_m) {
  rays::Atmosphere atmosphere;
  const auto add = [&](const WeatherLevel& level) {
    atmosphere.push_back({level.height_m - low_m, level.sound_speed_m_s, level.east_m_s, level.north_m_s});
  };
  // A layer as thin as a rounding error would have no gradient to speak of.
  constexpr double thinnest_m = 1e-6;
  add(level_at(weather, low_m));
  for (const WeatherLevel& level : weather) {
    if (level.height_m > low_m + thinnest_m && level.height_m < high_m - thinnest_m) add(level);
  }
  add(level_at(weather, high_m));
  return atmosphere;
}

}  // namespace glinda::flyover
