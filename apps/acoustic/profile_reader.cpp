#include "apps/acoustic/profile_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "apps/acoustic/listings.hpp"
#include "apps/acoustic/profile_columns.hpp"

namespace glinda::acoustic {
namespace {

using flyover::Weather;
using flyover::WeatherLevel;

constexpr double radians_per_degree = std::numbers::pi / 180;
constexpr std::string_view columns_advice = "; name the columns in order with --columns";

void set_wind(WeatherLevel& level, double from_deg, double speed) {
  level.east_m_s = -speed * std::sin(from_deg * radians_per_degree);
  level.north_m_s = -speed * std::cos(from_deg * radians_per_degree);
}

bool is_profile(const Table& table) {
  return Column(table, quantities::height) &&
         (Column(table, quantities::sound_speed) || Column(table, quantities::temperature));
}

/// Fills each NaN from its neighbours. Returns false if all are NaN.
bool fill_gaps(Weather& levels, double WeatherLevel::*value) {
  const auto is_known = [value](const WeatherLevel& level) { return !std::isnan(level.*value); };
  if (std::ranges::none_of(levels, is_known)) return false;
  for (auto gap = levels.begin(); (gap = std::find_if_not(gap, levels.end(), is_known)) != levels.end();) {
    const auto after = std::find_if(gap, levels.end(), is_known);
    const WeatherLevel low = gap == levels.begin() ? *after : *(gap - 1);
    const WeatherLevel high = after == levels.end() ? low : *after;
    const double gradient =
        high.height_m > low.height_m ? (high.*value - low.*value) / (high.height_m - low.height_m) : 0;
    for (; gap != after; ++gap) (*gap).*value = low.*value + gradient * (gap->height_m - low.height_m);
  }
  return true;
}

class SoundingReader {
 public:
  explicit SoundingReader(Table table) : table_(std::move(table)), columns_(table_) {}

  Sounding read(std::optional<double> ground_m) {
    check_columns();
    std::vector<std::pair<const Table::Row*, WeatherLevel>> complete;
    for (const Table::Row& row : table_.rows()) {
      const WeatherLevel level = level_in(row);
      if (std::isnan(level.height_m + level.sound_speed_m_s)) {
        incomplete_.push_back(row.line);
      } else {
        complete.emplace_back(&row, level);
      }
    }
    if (complete.size() > 1 && complete.back().second.height_m < complete.front().second.height_m)
      std::ranges::reverse(complete);
    for (const auto& [row, level] : complete) keep_if_rising(*row, level);
    if (levels().size() < 2)
      table_.fail(table_.header(), "fewer than two rows under this header have a height and a temperature");

    if (!fill_gaps(levels(), &WeatherLevel::east_m_s))
      table_.fail(table_.rows().front(), "neither this row nor any other has a wind");
    fill_gaps(levels(), &WeatherLevel::north_m_s);
    sounding_.has_humidity = fill_or(&WeatherLevel::humidity_pct);
    sounding_.has_pressure = fill_or(&WeatherLevel::pressure_kpa);
    note(incomplete_, "dropped, for lack of a height or a temperature");
    note(not_rising_, "dropped, because the height does not rise");
    note(windless_, "no wind, so it is taken from the neighbouring rows");
    if (sounding_.has_humidity) note(dry_, "no humidity, so it is taken from the neighbouring rows");
    stand_on(ground_m.value_or(levels().front().height_m));
    return std::move(sounding_);
  }

 private:
  Weather& levels() { return sounding_.weather; }

  void check_columns() {
    const auto refuse = [this](std::string_view cause) {
      table_.fail(table_.header(), fmt::format("{}{}", cause, columns_advice));
    };
    const ProfileColumns& has = columns_;
    const bool has_vector = (has.east && has.north) || (has.speed && has.from);
    for (const Column* column : has.air()) column->refuse_unknown_unit(table_, columns_advice);
    for (const Column* column : has.wind()) {
      if (!has_vector) column->refuse_unknown_unit(table_, columns_advice);
      if (!column->is_converted()) continue;
      sounding_.notes.push_back(
          fmt::format("{} is converted to m/s", excerpt(table_.header().cells[column->index()])));
    }
    if (!is_profile(table_)) refuse("a profile needs a height, and a temperature or a sound speed");
    // Beside a direction, a plain "wind" is a speed.
    if (!has.speed && has.from && has.along)
      columns_.speed = std::exchange(columns_.along, Column(has.speed));
    if (has_vector || (has.speed && has.from)) return;
    if (has.east || has.north) refuse("the wind needs both its u and its v");
    if (has.speed || has.from) refuse("the wind needs both its speed and its direction");
    sounding_.has_wind_along_x = static_cast<bool>(has.along);
    if (has.along) return;
    const std::vector<const Column*> all = has.air();
    for (std::size_t index = 0; index < table_.header().cells.size(); ++index) {
      const std::string& name = table_.header().cells[index];
      const bool known = std::ranges::any_of(
          all, [index](const Column* column) { return *column && column->index() == index; });
      if (!known && simplified(name) != "skip")
        refuse(fmt::format("no column holds a wind, unless it is '{}'", excerpt(name)));
    }
    sounding_.notes.emplace_back("no column holds a wind, so the air is still");
  }

  /// With NaN for what the row lacks. A table of sound speeds is no measurement, and may lack nothing.
  WeatherLevel level_in(const Table::Row& row) {
    const auto get = [&](const Column& column) { return column.value(table_, row).value_or(NAN); };
    const auto need = [&](const Column& column) {
      return columns_.sound_speed ? column.required_value(table_, row) : get(column);
    };
    const double kelvin = get(columns_.temperature);
    WeatherLevel level{need(columns_.height),
                       columns_.sound_speed ? need(columns_.sound_speed) : flyover::sound_speed_at(kelvin)};
    if (columns_.east && columns_.north) {
      level.east_m_s = need(columns_.east);
      level.north_m_s = need(columns_.north);
    } else if (columns_.speed) {
      set_wind(level, need(columns_.from), need(columns_.speed));
    } else if (columns_.along) {
      level.east_m_s = need(columns_.along);
    }
    if (std::isnan(level.east_m_s + level.north_m_s)) level.east_m_s = level.north_m_s = NAN;
    level.humidity_pct = get(columns_.humidity);
    if (std::isnan(level.humidity_pct)) {
      level.humidity_pct = 100 * flyover::saturation_kpa(get(columns_.dew_point)) /
                           flyover::saturation_kpa(flyover::kelvin_at(level.sound_speed_m_s));
    }
    level.pressure_kpa = get(columns_.pressure);
    if (level.pressure_kpa == 0) level.pressure_kpa = NAN;
    return level;
  }

  void keep_if_rising(const Table::Row& row, const WeatherLevel& level) {
    if (levels().empty() || level.height_m > levels().back().height_m) {
      if (std::isnan(level.east_m_s)) windless_.push_back(row.line);
      if (std::isnan(level.humidity_pct)) dry_.push_back(row.line);
      levels().push_back(level);
      return;
    }
    // Real ascents step back by a few metres. More is a second sounding, or a typing error.
    if (columns_.sound_speed || level.height_m < levels().back().height_m - 100) {
      table_.fail(row, fmt::format("the height {} m repeats or is out of order", level.height_m));
    }
    not_rising_.push_back(row.line);
  }

  /// Returns false, and uses the default, if no level has the value.
  bool fill_or(double WeatherLevel::*value) {
    if (fill_gaps(levels(), value)) return true;
    for (WeatherLevel& level : levels()) level.*value = WeatherLevel{}.*value;
    return false;
  }

  void stand_on(double ground_m) {
    if (ground_m >= levels().back().height_m)
      table_.fail(table_.header(), "the ground, Z0, is above the whole profile");
    const WeatherLevel ground = flyover::level_at(levels(), ground_m);
    const auto buried =
        std::ranges::count_if(levels(), [&](const WeatherLevel& level) { return level.height_m < ground_m; });
    if (buried > 0)
      sounding_.notes.push_back(fmt::format("{} rows dropped, because they lie under the ground", buried));
    if (ground_m < levels().front().height_m)
      sounding_.notes.emplace_back("the lowest row is used down to the ground");
    if (ground_m != 0)
      sounding_.notes.push_back(
          fmt::format("the ground is at {:.6g} m, and heights count from there", ground_m));
    std::erase_if(levels(), [&](const WeatherLevel& level) { return level.height_m <= ground_m; });
    levels().insert(levels().begin(), ground);
    for (WeatherLevel& level : levels()) level.height_m -= ground_m;
  }

  void note(std::vector<int>& lines, std::string_view what) {
    if (lines.empty()) return;
    std::ranges::sort(lines);
    std::vector<std::string> runs;
    for (auto first = lines.begin(); first != lines.end();) {
      auto last = std::adjacent_find(first, lines.end(), [](int a, int b) { return b != a + 1; });
      if (last == lines.end()) --last;
      runs.push_back(first == last ? std::to_string(*first) : fmt::format("{}-{}", *first, *last));
      first = last + 1;
    }
    sounding_.notes.push_back(
        fmt::format("line{} {}: {}", lines.size() > 1 ? "s" : "", fmt::join(runs, ", "), what));
  }

  Table table_;
  ProfileColumns columns_;
  Sounding sounding_;
  std::vector<int> incomplete_, not_rising_, windless_, dry_;
};

Profile along_azimuth(Sounding sounding, std::optional<double> azimuth_deg) {
  Profile profile{{}, std::move(sounding.notes)};
  if (sounding.has_wind_along_x && azimuth_deg) {
    profile.notes.emplace_back(
        "the azimuth has no effect: the file's wind is already the wind along the rays");
    azimuth_deg.reset();
  }
  const double from_east =
      (azimuth_deg.value_or(default_azimuth_deg) - default_azimuth_deg) * radians_per_degree;
  for (const WeatherLevel& level : sounding.weather) {
    profile.atmosphere.push_back(
        {level.height_m, level.sound_speed_m_s,
         level.east_m_s * std::cos(from_east) - level.north_m_s * std::sin(from_east)});
  }
  return profile;
}

}  // namespace

Sounding read_sounding(const std::filesystem::path& file, const std::vector<std::string>& columns) {
  const std::string name = file.string();
  std::string text = read_text(file);
  std::optional<double> ground_m;
  if (std::optional<std::string> listing = table_from_wyoming(name, text)) text = std::move(*listing);
  if (!columns.empty()) return SoundingReader(Table(name, text, columns)).read(ground_m);
  if (std::optional<NcpaTable> ncpa = table_from_ncpa(name, text)) {
    text = std::move(ncpa->text);
    ground_m = ncpa->ground_m;
  }
  const std::string wanted =
      fmt::format("height_m and temperature_c or sound_speed_m_s, in these or other units{}", columns_advice);
  return SoundingReader(Table(name, text, is_profile, wanted)).read(ground_m);
}

Sounding built_in_sounding() {
  struct Sample {
    double height_m, celsius, wind_from_deg, wind_m_s, humidity_pct;
  };
  constexpr Sample samples[] = {
      {0, 27.0, 260, 0.0, 50},    {10, 26.0, 260, 0.8, 52},   {60, 25.2, 262, 1.4, 54},
      {400, 21.9, 265, 1.8, 62},  {900, 17.0, 268, 2.0, 78},  {980, 19.5, 275, 2.6, 55},
      {1100, 21.0, 280, 3.0, 40}, {2000, 15.0, 285, 4.0, 38}, {5000, -4.5, 290, 8.0, 35}};
  constexpr double scale_height_m = 8400;
  Sounding sounding;
  for (const Sample& sample : samples) {
    WeatherLevel level{sample.height_m, flyover::sound_speed_at(sample.celsius + flyover::zero_celsius_k)};
    set_wind(level, sample.wind_from_deg, sample.wind_m_s);
    level.humidity_pct = sample.humidity_pct;
    level.pressure_kpa *= std::exp(-sample.height_m / scale_height_m);
    sounding.weather.push_back(level);
  }
  return sounding;
}

Profile read_profile(const std::filesystem::path& file, std::optional<double> azimuth_deg,
                     const std::vector<std::string>& columns) {
  return along_azimuth(read_sounding(file, columns), azimuth_deg);
}

Profile built_in_profile(std::optional<double> azimuth_deg) {
  return along_azimuth(built_in_sounding(), azimuth_deg);
}

}  // namespace glinda::acoustic
