#include "apps/acoustic/profile_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "apps/acoustic/table.hpp"

namespace glinda::acoustic {
namespace {

constexpr double zero_celsius_k = 273.15;

/// In dry air.
double sound_speed(double celsius) { return std::sqrt(1.4 * 287.058 * (celsius + zero_celsius_k)); }

double wind_along(std::optional<double> azimuth_deg, double from_deg, double speed) {
  return -speed * std::cos((from_deg - azimuth_deg.value_or(default_azimuth_deg)) * std::numbers::pi / 180);
}

bool is_plain(const Table& table) {
  return table.column("height_m") && table.column("sound_speed_m_s") && table.column("wind_m_s");
}

bool is_wyoming(const Table& table) {
  return table.column("geopotential height_m") && table.column("temperature_C") &&
         table.column("wind direction_degree") && table.column("wind speed_m/s");
}

Profile read_plain(Table& table, std::optional<double> azimuth_deg) {
  const std::size_t height = *table.column("height_m");
  const std::size_t speed = *table.column("sound_speed_m_s");
  const std::size_t wind = *table.column("wind_m_s");
  Profile profile;
  rays::Atmosphere& levels = profile.atmosphere;
  bool descends = false;
  for (const Table::Row& row : table.rows()) {
    const rays::Level level{table.required_number(row, height), table.required_number(row, speed),
                            table.required_number(row, wind)};
    if (levels.size() == 1) descends = level.height_m < levels.back().height_m;
    if (!levels.empty() &&
        (descends ? level.height_m >= levels.back().height_m : level.height_m <= levels.back().height_m)) {
      table.fail(row, fmt::format("the height {} m repeats or is out of order", level.height_m));
    }
    levels.push_back(level);
  }
  if (descends) std::ranges::reverse(levels);
  if (azimuth_deg)
    profile.notes.emplace_back("the azimuth has no effect: wind_m_s is already the wind along the rays");
  return profile;
}

/// Gives each level whose wind is NaN that of its neighbours.
void fill_wind_gaps(rays::Atmosphere& levels) {
  const auto has_wind = [](const rays::Level& level) { return !std::isnan(level.wind_m_s); };
  for (auto gap = levels.begin(); (gap = std::find_if_not(gap, levels.end(), has_wind)) != levels.end();) {
    const auto after = std::find_if(gap, levels.end(), has_wind);
    const rays::Level low = gap == levels.begin() ? *after : *(gap - 1);
    const rays::Level high = after == levels.end() ? low : *after;
    const double gradient =
        high.height_m > low.height_m ? (high.wind_m_s - low.wind_m_s) / (high.height_m - low.height_m) : 0;
    for (; gap != after; ++gap) gap->wind_m_s = low.wind_m_s + gradient * (gap->height_m - low.height_m);
  }
}

Profile read_wyoming(Table& table, std::optional<double> azimuth_deg) {
  const std::size_t height_column = *table.column("geopotential height_m");
  const std::size_t temperature_column = *table.column("temperature_C");
  const std::size_t direction_column = *table.column("wind direction_degree");
  const std::size_t speed_column = *table.column("wind speed_m/s");
  Profile profile;
  rays::Atmosphere& levels = profile.atmosphere;
  std::vector<int> incomplete;
  std::vector<int> not_rising;
  std::vector<int> windless;
  for (const Table::Row& row : table.rows()) {
    const auto height = table.number(row, height_column);
    const auto celsius = table.number(row, temperature_column);
    const auto direction = table.number(row, direction_column);
    const auto speed = table.number(row, speed_column);
    if (celsius && *celsius <= -zero_celsius_k) table.fail(row, "the temperature is below absolute zero");
    if (speed && *speed < 0) table.fail(row, "the wind speed is negative");
    if (direction && (*direction < 0 || *direction > 360))
      table.fail(row, "the wind direction is not from 0 to 360");
    if (!height || !celsius) {
      incomplete.push_back(row.line);
    } else if (!levels.empty() && *height <= levels.back().height_m) {
      // Real ascents step back by a few metres. More is a second sounding, or a typing error.
      if (*height < levels.back().height_m - 100)
        table.fail(row, fmt::format("the height falls to {} m", *height));
      not_rising.push_back(row.line);
    } else {
      if (!direction || !speed) windless.push_back(row.line);
      levels.push_back({*height, sound_speed(*celsius),
                        direction && speed ? wind_along(azimuth_deg, *direction, *speed) : NAN});
    }
  }
  if (levels.empty()) return profile;
  if (windless.size() == levels.size())
    table.fail(table.rows().front(), "neither this row nor any other has a wind");
  fill_wind_gaps(levels);
  const double ground = levels.front().height_m;
  for (rays::Level& level : levels) level.height_m -= ground;

  const auto note = [&](const std::vector<int>& lines, std::string_view what) {
    if (!lines.empty())
      profile.notes.push_back(
          fmt::format("line{} {}: {}", lines.size() > 1 ? "s" : "", fmt::join(lines, ", "), what));
  };
  note(incomplete, "dropped, for lack of a height or a temperature");
  note(not_rising, "dropped, because the height does not rise");
  note(windless, "no wind, so it is taken from the neighbouring rows");
  return profile;
}

}  // namespace

Profile read_profile(const std::filesystem::path& file, std::optional<double> azimuth_deg) {
  Table table(
      file, [](const Table& candidate) { return is_plain(candidate) || is_wyoming(candidate); },
      "height_m, sound_speed_m_s and wind_m_s, or the columns of a Wyoming CSV sounding");
  return is_plain(table) ? read_plain(table, azimuth_deg) : read_wyoming(table, azimuth_deg);
}

Profile built_in_profile(std::optional<double> azimuth_deg) {
  struct Sample {
    double height_m, celsius, wind_from_deg, wind_m_s;
  };
  constexpr Sample samples[] = {{0, 27.0, 260, 0.0},    {10, 26.0, 260, 0.8},   {60, 25.2, 262, 1.4},
                                {400, 21.9, 265, 1.8},  {900, 17.0, 268, 2.0},  {980, 19.5, 275, 2.6},
                                {1100, 21.0, 280, 3.0}, {2000, 15.0, 285, 4.0}, {5000, -4.5, 290, 8.0}};
  Profile profile;
  for (const Sample& sample : samples) {
    profile.atmosphere.push_back({sample.height_m, sound_speed(sample.celsius),
                                  wind_along(azimuth_deg, sample.wind_from_deg, sample.wind_m_s)});
  }
  return profile;
}

}  // namespace glinda::acoustic
