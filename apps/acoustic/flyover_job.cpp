#include "apps/acoustic/flyover_job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "apps/acoustic/angles.hpp"
#include "apps/acoustic/flight_readers.hpp"
#include "apps/acoustic/table.hpp"

namespace glinda::acoustic {
namespace {

using flyover::Emission;
using flyover::Grid;
using flyover::Vector;

constexpr std::size_t max_sites = 16;
constexpr std::size_t max_emissions = 200'000;
constexpr double max_grid_points = 4e6;
/// Receivers times source positions: the rows of history.csv.
constexpr std::size_t max_history_rows = 4'000'000;
/// The ground is flat, which means little beyond this.
constexpr double max_distance_m = 3e5;

template <class... Values>
void require(bool holds, fmt::format_string<Values...> cause, Values&&... values) {
  if (!holds) throw std::runtime_error(fmt::format(cause, std::forward<Values>(values)...));
}

void check_range(std::string_view option, double value, double low, double high) {
  require(value >= low && value <= high, "{} is {}, but must be from {} to {}", option, value, low, high);
}

double flow_resistivity(const std::string& ground) {
  const std::map<std::string, double> named{{"snow", 25},   {"forest", 50},     {"grass", 200},
                                            {"soil", 2000}, {"asphalt", 20000}, {"rigid", INFINITY}};
  if (const auto found = named.find(simplified(ground)); found != named.end()) return found->second;
  const double value = parse_number(ground).value_or(0);
  require(value >= 1,
          "--ground is '{}', but must be snow, forest, grass, soil, asphalt, rigid, or 1 kPa s/m2 or more",
          excerpt(ground));
  return value;
}

flyover::Weather weather_in(const std::filesystem::path& file, const FlyoverOptions& options, Notes& notes) {
  Sounding sounding = read_sounding(file, options.columns);
  for (flyover::WeatherLevel& level : sounding.weather) {
    require(std::hypot(level.east_m_s, level.north_m_s) < level.sound_speed_m_s,
            "{}: at {} m the wind is faster than sound", file.string(), level.height_m);
    if (!sounding.has_humidity) level.humidity_pct = options.humidity_pct;
  }
  if (!sounding.has_humidity)
    sounding.notes.push_back(fmt::format("no humidity, so it is {} % (--humidity)", options.humidity_pct));
  if (!sounding.has_pressure) sounding.notes.emplace_back("no pressure, so it is 101.325 kPa at all heights");
  if (sounding.has_wind_along_x)
    sounding.notes.emplace_back("the wind has no direction, so it blows along x, toward the east");
  for (const std::string& note : sounding.notes) notes.push_back(file.string() + ": " + note);
  return std::move(sounding.weather);
}

std::vector<flyover::Site> read_sites(const FlyoverOptions& options, Notes& notes) {
  const std::size_t count = options.profiles.size();
  require(count <= max_sites, "{} profiles are more than the limit of {}", count, max_sites);
  const std::vector<double> places = options.profile_x.empty()
                                         ? std::vector<double>(count == 1 ? 1 : 0)
                                         : numbers_in("--profile-x", options.profile_x, ',');
  require(places.size() == count, "--profile-x must give one place for each of the {} profiles", count);
  if (count == 0) return {{0, built_in_sounding().weather}};
  std::vector<flyover::Site> sites;
  sites.reserve(count);
  for (std::size_t i = 0; i < count; ++i)
    sites.push_back({places[i], weather_in(options.profiles[i], options, notes)});
  std::ranges::sort(sites, {}, &flyover::Site::east_m);
  require(std::ranges::adjacent_find(sites, {}, &flyover::Site::east_m) == sites.end(),
          "--profile-x gives one place twice");
  return sites;
}

Emission emission_at(const Trajectory& points, double time_s) {
  const auto next = std::upper_bound(points.begin() + 1, points.end() - 1, time_s,
                                     [](double time, const Emission& point) { return time < point.time_s; });
  const Emission& last = *(next - 1);
  const double span = next->time_s - last.time_s;
  const double part = (time_s - last.time_s) / span;
  const Vector from = last.position;
  const Vector to = next->position;
  return {time_s,
          {std::lerp(from.x, to.x, part), std::lerp(from.y, to.y, part), std::lerp(from.z, to.z, part)},
          {(to.x - from.x) / span, (to.y - from.y) / span, (to.z - from.z) / span},
          std::lerp(last.gain_db, next->gain_db, part)};
}

/// Closer than `longest_s` where the aircraft is low, so that a receiver under it misses its peak by under
/// 0.1 dB.
std::vector<Emission> sample(const Trajectory& points, double longest_s) {
  std::vector<Emission> emissions;
  const double end_s = points.back().time_s;
  for (double time_s = points.front().time_s; time_s < end_s - 1e-6;) {
    require(
        emissions.size() < max_emissions,
        "the trajectory needs more than the limit of {} source positions; shorten it or raise --time-step",
        max_emissions);
    const Emission& emission = emissions.emplace_back(emission_at(points, time_s));
    const double speed = std::hypot(emission.velocity.x, emission.velocity.y, emission.velocity.z);
    time_s += std::min(longest_s, std::max(emission.position.z, 40.0) / 4 / speed);
  }
  emissions.push_back(emission_at(points, end_s));
  return emissions;
}

Grid parse_grid(std::string_view text, double height_m) {
  const std::size_t comma = text.find(',');
  require(comma != std::string_view::npos, "--grid is '{}', but must be X0:X1:NX,Y0:Y1:NY", excerpt(text));
  const auto axis = [](std::string_view part) {
    std::vector<double> numbers = numbers_in("--grid", part, ':');
    require(numbers.size() == 3 && numbers[0] < numbers[1] && numbers[2] >= 2 &&
                numbers[2] == std::floor(numbers[2]),
            "--grid: '{}' must be FROM:TO:COUNT, with FROM below TO and a whole COUNT of 2 or more",
            excerpt(part));
    return numbers;
  };
  const std::vector<double> x = axis(text.substr(0, comma));
  const std::vector<double> y = axis(text.substr(comma + 1));
  require(x[2] * y[2] <= max_grid_points, "--grid has {:.0f} points, but the limit is {:.0f}", x[2] * y[2],
          max_grid_points);
  return {{x[0], x[1], std::llround(x[2])}, {y[0], y[1], std::llround(y[2])}, height_m};
}

struct Box {
  Vector low{INFINITY, INFINITY, INFINITY};
  Vector high{-INFINITY, -INFINITY, -INFINITY};

  void add(Vector point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
  }
};

/// Round numbers, 3 km or more beyond the track, with at most 201 points a side.
Grid grid_around(const Box& track, double height_m) {
  constexpr double margin_m = 3000;
  const double longest = std::max(track.high.x - track.low.x, track.high.y - track.low.y) + 2 * margin_m;
  const double step = 50 * std::ceil(longest / 198 / 50);
  const auto axis = [step](double low, double high) {
    const double first = std::floor((low - margin_m) / step);
    const double last = std::ceil((high + margin_m) / step);
    return flyover::GridAxis{first * step, last * step, std::llround(last - first) + 1};
  };
  return {axis(track.low.x, track.high.x), axis(track.low.y, track.high.y), height_m};
}

/// Under the middle of the track, and to its left.
std::vector<flyover::Receiver> receivers_beside(const Trajectory& points, double height_m) {
  const Emission middle = emission_at(points, std::midpoint(points.front().time_s, points.back().time_s));
  const double heading = std::atan2(middle.velocity.y, middle.velocity.x);
  const auto aside = [&](double metres) {
    return Vector{std::round(middle.position.x - metres * std::sin(heading)),
                  std::round(middle.position.y + metres * std::cos(heading)), height_m};
  };
  return {{"under", aside(0)}, {"side 450 m", aside(450)}, {"side 2 km", aside(2000)}};
}

void check_extent(const flyover::Job& job, Box box) {
  double top_m = INFINITY;
  for (const flyover::Site& site : job.sites) top_m = std::min(top_m, site.weather.back().height_m);
  require(box.high.z <= top_m, "the aircraft reaches {} m, but the profile ends {} m above the ground",
          box.high.z, top_m);
  constexpr double headroom_m = 0.1;
  for (const flyover::Receiver& receiver : job.receivers) {
    require(receiver.position.z <= top_m - headroom_m,
            "the receiver '{}' is not under the top of the profile, at {} m", excerpt(receiver.name), top_m);
    box.add(receiver.position);
  }
  if (job.grid) {
    require(job.grid->height_m <= top_m - headroom_m,
            "--receiver-height is not under the top of the profile, at {} m", top_m);
    box.add({job.grid->x.from_m, job.grid->y.from_m});
    box.add({job.grid->x.to_m, job.grid->y.to_m});
  }
  const double span = std::hypot(box.high.x - box.low.x, box.high.y - box.low.y);
  require(span <= max_distance_m,
          "the track and the receivers span {:.0f} km, but the limit is {:.0f} km; do they share an origin?",
          span / 1000, max_distance_m / 1000);
  require(
      job.receivers.size() * job.emissions.size() <= max_history_rows,
      "{} receivers times {} source positions are more than the limit of {}; use --grid or raise --time-step",
      job.receivers.size(), job.emissions.size(), max_history_rows);
}

}  // namespace

flyover::Job make_job(const FlyoverOptions& options, Notes& notes) {
  require(!(options.receiver_height_m < 0), "--receiver-height is {} m, which is under the ground",
          options.receiver_height_m);
  check_range("--receiver-height", options.receiver_height_m, 0, 1e5);
  check_range("--humidity", options.humidity_pct, 0, 100);
  check_range("--time-step", options.time_step_s, 1e-3, 60);
  check_range("--reflections", options.reflections, 1, flyover::most_reflections);
  check_range("--bearings", options.bearings, 8, 1440);
  flyover::Job job{.flow_resistivity = flow_resistivity(options.ground),
                   .reflections = options.reflections,
                   .bearings = options.bearings,
                   .absorption = !options.no_absorption,
                   .list_eigenrays = options.eigenrays,
                   .baseline = options.baseline};
  if (!options.grid.empty()) job.grid = parse_grid(options.grid, options.receiver_height_m);
  job.sites = read_sites(options, notes);
  job.spectrum = options.spectrum.empty() ? built_in_spectrum() : read_spectrum(options.spectrum, notes);
  const Trajectory points =
      options.trajectory.empty() ? built_in_trajectory() : read_trajectory(options.trajectory);
  job.emissions = sample(points, options.time_step_s);
  Box track;
  for (const Emission& point : points) track.add(point.position);
  if (!options.receivers.empty()) {
    job.receivers = read_receivers(options.receivers, options.receiver_height_m);
  } else if (!job.grid) {
    job.receivers = receivers_beside(points, options.receiver_height_m);
    job.grid = grid_around(track, options.receiver_height_m);
  }
  require(!job.receivers.empty() || !(options.eigenrays || options.bands),
          "--eigenrays and --bands need --receivers, not only a grid");
  check_extent(job, track);
  return job;
}

}  // namespace glinda::acoustic
