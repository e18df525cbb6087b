#include "apps/acoustic/flight_readers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <set>

#include "apps/acoustic/quantity.hpp"

namespace glinda::acoustic {
namespace {

/// Room for map coordinates, such as UTM.
constexpr double farthest_m = 2e7;
/// Above this, a source nears the speed of sound, which rays of this kind cannot model.
constexpr double fastest_m_s = 280;

const Quantity clock_time{"time", {"time", "t"}, {{{"s", "sec", "seconds"}}, {{"min"}, 60}}, -1e10, 1e10};
const Quantity easting{"distance east", {"x", "east", "easting"}, length_units, -farthest_m, farthest_m};
const Quantity northing{"distance north", {"y", "north", "northing"}, length_units, -farthest_m, farthest_m};
const Quantity elevation{"height", {"z", "height", "altitude", "alt"}, length_units, -farthest_m, farthest_m};
const Quantity gain{"gain", {"gain"}, {{{"db"}}}, -60, 60};
const Quantity frequency{
    "frequency", {"frequency", "freq", "band", "nominal", "f"}, {{{"hz"}}, {{"khz"}, 1000}}, 1e-3, 1e6};
const Quantity pressure_level{"level", {"level", "spl", "lp"}, {{{"db"}}}, -100, 220};
const Quantity power_level{"sound power level", {"power", "soundpower", "lw", "pwl"}, {{{"db"}}}, -100, 230};

Table read_table(const std::filesystem::path& file, const std::vector<const Quantity*>& needed,
                 std::string_view wanted) {
  const auto has_all = [&](const Table& table) {
    return std::ranges::all_of(
        needed, [&](const Quantity* quantity) { return static_cast<bool>(Column(table, *quantity)); });
  };
  Table table(file.string(), read_text(file), has_all, wanted);
  if (table.rows().empty()) table.fail(table.header(), "no row follows this header");
  return table;
}

/// A column that may be missing, but not unreadable.
Column optional_column(const Table& table, const Quantity& quantity) {
  const Column column(table, quantity);
  column.refuse_unknown_unit(table, "");
  return column;
}

}  // namespace

Trajectory read_trajectory(const std::filesystem::path& file) {
  Table table = read_table(file, {&clock_time, &easting, &northing, &elevation},
                           "time_s, x_m, y_m and z_m (lengths may be in km or ft)");
  const std::array columns{Column(table, clock_time), Column(table, easting), Column(table, northing),
                           Column(table, elevation)};
  const Column gains = optional_column(table, gain);
  Trajectory points;
  for (const Table::Row& row : table.rows()) {
    const auto value = [&](std::size_t column) { return columns.at(column).required_value(table, row); };
    const flyover::Emission point{
        value(0), {value(1), value(2), value(3)}, {}, gains ? gains.required_value(table, row) : 0};
    if (point.position.z < 0)
      table.fail(row, fmt::format("the aircraft is under the ground, at {} m", point.position.z));
    if (!points.empty()) {
      const flyover::Emission& last = points.back();
      if (point.time_s <= last.time_s) {
        table.fail(row, fmt::format("time {}: {} s follows {} s",
                                    point.time_s < last.time_s ? "runs backward" : "stands still",
                                    point.time_s, last.time_s));
      }
      const double speed = std::hypot(point.position.x - last.position.x, point.position.y - last.position.y,
                                      point.position.z - last.position.z) /
                           (point.time_s - last.time_s);
      if (speed > fastest_m_s)
        table.fail(row, fmt::format("the aircraft gets here at {:.0f} m/s, but the limit is {} m/s", speed,
                                    fastest_m_s));
    }
    points.push_back(point);
  }
  if (points.size() < 2) table.fail(table.rows().front(), "a trajectory needs a second row");
  return points;
}

Trajectory built_in_trajectory() {
  return {{0, {0, 0, 15}}, {30, {2400, 0, 330}}, {34, {2740, 0, 355}, {}, -3}, {100, {9000, 0, 800}, {}, -3}};
}

flyover::Bands read_spectrum(const std::filesystem::path& file, Notes& notes) {
  Table table = read_table(file, {&frequency}, "frequency_hz");
  const Column frequencies(table, frequency);
  const Column at_one_metre(table, pressure_level);
  const Column levels = at_one_metre ? at_one_metre : Column(table, power_level);
  if (!levels)
    table.fail(table.header(), "a spectrum needs the column level_db (unweighted, at 1 m) or power_db");
  flyover::Bands spectrum{};
  int outside = 0;
  for (const Table::Row& row : table.rows()) {
    const double hz = frequencies.required_value(table, row);
    const double energy =
        flyover::energy_of(levels.required_value(table, row)) / (at_one_metre ? 1 : 4 * std::numbers::pi);
    const double place = flyover::decibels(hz / flyover::exact_hz(0));
    const auto band = std::lround(place);
    if (std::abs(place - std::round(place)) > 0.15)
      table.fail(row, fmt::format("{} Hz is not the middle of a third-octave band", hz));
    if (band < 0 || band >= flyover::band_count) {
      ++outside;
    } else {
      if (spectrum.at(band) != 0) table.fail(row, fmt::format("the band of {} Hz comes twice", hz));
      spectrum.at(band) = static_cast<float>(energy);
    }
  }
  const auto silent = std::ranges::count(spectrum, 0.0F);
  if (silent == flyover::band_count) table.fail(table.header(), "no band lies between 50 Hz and 10 kHz");
  if (outside > 0)
    notes.push_back(
        fmt::format("{}: {} rows dropped, because they lie outside 50 Hz to 10 kHz", file.string(), outside));
  if (silent > 0)
    notes.push_back(fmt::format("{}: {} bands have no row, and are silent", file.string(), silent));
  return spectrum;
}

flyover::Bands built_in_spectrum() {
  return flyover::over_bands([](double hz) {
    const auto hump = [hz](double peak_db, double peak_hz, double fall_db) {
      return flyover::energy_of(peak_db - fall_db * std::pow(std::log2(hz / peak_hz), 2));
    };
    return hump(130, 200, 0.7) + hump(122, 2500, 5);
  });
}

std::vector<flyover::Receiver> read_receivers(const std::filesystem::path& file, double height_m) {
  Table table = read_table(file, {&easting, &northing}, "x_m and y_m (or in km or ft)");
  const Column x(table, easting);
  const Column y(table, northing);
  const Column z = optional_column(table, elevation);
  const std::optional<std::size_t> names = table.names();
  std::vector<flyover::Receiver> receivers;
  std::set<std::string> seen;
  for (const Table::Row& row : table.rows()) {
    const bool is_named = names && *names < row.cells.size() && !row.cells[*names].empty();
    const flyover::Receiver receiver{is_named ? row.cells[*names] : fmt::format("R{}", receivers.size() + 1),
                                     {x.required_value(table, row), y.required_value(table, row),
                                      z ? z.required_value(table, row) : height_m}};
    if (receiver.position.z < 0) {
      table.fail(row, fmt::format("the receiver '{}' is under the ground, at {} m", excerpt(receiver.name),
                                  receiver.position.z));
    }
    if (!seen.insert(receiver.name).second)
      table.fail(row, fmt::format("a second receiver is named '{}'", excerpt(receiver.name)));
    receivers.push_back(receiver);
  }
  return receivers;
}

}  // namespace glinda::acoustic
