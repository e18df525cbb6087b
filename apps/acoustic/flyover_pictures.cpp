#include "apps/acoustic/flyover_pictures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "apps/acoustic/flyover_csv.hpp"
#include "apps/acoustic/plot.hpp"
#include "apps/acoustic/table.hpp"
#include "kernels/flyover/flyover.hpp"

namespace glinda::acoustic {
namespace {

using flyover::Exposure;
using flyover::Vector;

constexpr std::size_t most_named_receivers = 8;

double round_up(double value, double step) { return step * std::ceil(value / step); }

/// One of the grid's levels at no more points than a picture can show. Each keeps the loudest that it stands
/// for.
std::vector<double> thinned_levels(const flyover::Grid& grid, const flyover::Result& result,
                                   double Exposure::*energy, int columns, int rows) {
  std::vector<double> levels(static_cast<std::size_t>(columns) * rows);
  const auto nearest = [](std::int64_t index, std::int64_t from, std::int64_t to) {
    return (2 * index * (to - 1) + from - 1) / (2 * (from - 1));
  };
  for (std::int64_t row = 0; row < grid.y.count; ++row) {
    double* kept = &levels[nearest(row, grid.y.count, rows) * columns];
    for (std::int64_t column = 0; column < grid.x.count; ++column) {
      double& level = kept[nearest(column, grid.x.count, columns)];
      level = std::max(level, result.footprint[row * grid.x.count + column].*energy);
    }
  }
  std::ranges::transform(levels, levels.begin(), level_of);
  return levels;
}

void draw_map(Plot& plot, const flyover::Job& job, const flyover::Result& result, double Exposure::*energy) {
  const flyover::Grid& grid = *job.grid;
  const auto columns = static_cast<int>(std::min<std::int64_t>(grid.x.count, 161));
  std::vector<double> levels = thinned_levels(grid, result, energy, columns,
                                              static_cast<int>(std::min<std::int64_t>(grid.y.count, 101)));
  const auto [quietest, loudest] = std::ranges::minmax(levels);
  const double top = round_up(loudest + 0.01, 5);
  std::vector<double> edges{std::max(round_up(quietest, 5) - 5, top - 100)};
  while (edges.back() < top) edges.push_back(edges.back() + 5);
  for (double& level : levels) level = std::max(level, edges.front() + 0.01);
  plot.shade(levels, columns, edges);

  std::vector<double> x;
  std::vector<double> y;
  for (const flyover::Emission& emission : job.emissions) {
    x.push_back(emission.position.x / 1000);
    y.push_back(emission.position.y / 1000);
  }
  plot.dashed_line(x, y);
  for (std::size_t i = 0; i < std::min<std::size_t>(job.receivers.size(), 200); ++i) {
    const auto& [name, position] = job.receivers[i];
    plot.mark(position.x / 1000, position.y / 1000, i < most_named_receivers ? excerpt(name) : "");
  }
  plot.key("dB", edges);
}

}  // namespace

std::string history_picture(const flyover::Job& job, const flyover::Result& result) {
  const std::size_t shown = std::min(job.receivers.size(), most_named_receivers);
  Plot::Axis time{"time (s)", INFINITY, -INFINITY};
  double loudest = 0;
  double quietest_peak = INFINITY;
  for (std::size_t i = 0; i < shown; ++i) {
    time.low = std::min(time.low, result.histories[i].front().time_s);
    time.high = std::max(time.high, result.histories[i].back().time_s);
    loudest = std::max(loudest, result.exposures[i].peak);
    quietest_peak = std::min(quietest_peak, result.exposures[i].peak);
  }
  // Clock times are too long for an axis.
  const double origin_s = std::abs(time.low) > 1e4 ? std::floor(time.low) : 0;
  if (origin_s != 0)
    time = {fmt::format("time (s after {:.0f})", origin_s), time.low - origin_s, time.high - origin_s};
  const Plot::Axis level{"LA (dB)", round_up(level_of(quietest_peak), 10) - 50,
                         round_up(level_of(loudest) + 3.0 * static_cast<double>(shown), 10)};

  Plot plot(900, 520);
  const std::string some = shown < job.receivers.size()
                               ? fmt::format(", at the first {} of {} receivers", shown, job.receivers.size())
                               : "";
  plot.panel(0.02, 1, "A-weighted level, slow" + some, time, level);
  for (std::size_t i = 0; i < shown; ++i) {
    std::vector<double> x;
    std::vector<double> y;
    for (const flyover::Heard& heard : result.histories[i]) {
      x.push_back(heard.time_s - origin_s);
      y.push_back(level_of(heard.a_slow));
    }
    const double colour = 1 - static_cast<double>(i) / std::max(static_cast<double>(shown) - 1, 1.0);
    plot.line(x, y, colour);
    plot.label(std::lerp(time.low, time.high, 0.98),
               std::lerp(level.high, level.low, 0.05 + 0.04 * static_cast<double>(i)),
               fmt::format("{}: LAmax {:.1f}, SEL {:.1f}", excerpt(job.receivers[i].name),
                           level_of(result.exposures[i].peak), level_of(result.exposures[i].integral)),
               colour);
  }
  return plot.finish();
}

std::string footprint_picture(const flyover::Job& job, const flyover::Result& result) {
  const flyover::Grid& grid = *job.grid;
  const Plot::Axis east{"east (km)", grid.x.from_m / 1000, grid.x.to_m / 1000};
  const Plot::Axis north{"north (km)", grid.y.from_m / 1000, grid.y.to_m / 1000};
  // A map takes 0.8 of the page's width and 0.36 of its height, and is to scale unless it is very long.
  const double shape = std::clamp((north.high - north.low) / (east.high - east.low), 0.25, 2.0);
  const double width = 900 / std::max(1.0, std::sqrt(2 * shape));
  Plot plot(static_cast<int>(width), static_cast<int>(width * shape * 0.8 / 0.36));
  plot.panel(0.5, 1, "LAmax", east, north, 0.89);
  draw_map(plot, job, result, &Exposure::peak);
  plot.panel(0, 0.5, "SEL", east, north, 0.89);
  draw_map(plot, job, result, &Exposure::integral);
  return plot.finish();
}

std::string rays_picture(const flyover::Job& job, const flyover::Result& result) {
  std::size_t chosen = job.emissions.size() / 2;
  if (!job.receivers.empty()) {
    const std::vector<flyover::Heard>& history = result.histories.front();
    chosen = std::ranges::max_element(history, {}, &flyover::Heard::a_weighted) - history.begin();
  }
  const flyover::Emission& emission = job.emissions[chosen];
  const Vector source = emission.position;
  const Vector target = job.receivers.empty() ? Vector{source.x + 1, source.y, job.grid->height_m}
                                              : job.receivers.front().position;
  const double distance = std::hypot(target.x - source.x, target.y - source.y);
  const double azimuth =
      distance > 0 ? std::atan2(target.x - source.x, target.y - source.y) * 180 / std::numbers::pi : 90;
  const double reach = std::max({1.3 * distance, 16 * source.z, 2000.0});
  const double top = std::max({1.8 * source.z, 1.8 * target.z, reach / 20});

  Plot plot(900, 440);
  plot.panel(
      0.03, 1,
      fmt::format("Rays from the aircraft at {:.1f} s; those that meet the ground are red", emission.time_s),
      {fmt::format("distance toward azimuth {:.0f} (km)", std::fmod(azimuth + 360, 360)), -reach / 1000,
       reach / 1000},
      {"height (m)", 0, top});
  for (const std::vector<rays::PathPoint>& path : flyover::fan_paths(job, source, target, reach)) {
    std::vector<double> x;
    std::vector<double> y;
    for (const rays::PathPoint& point : path) {
      // Points within a pixel or two would only make the file larger.
      const bool is_near = !x.empty() && std::abs(point.range_m / 1000 - x.back()) < reach / 2e5 &&
                           std::abs(point.height_m - y.back()) < top / 50;
      if (is_near && point.height_m > 1e-3 && &point != &path.back()) continue;
      x.push_back(point.range_m / 1000);
      y.push_back(point.height_m);
    }
    plot.line(x, y, std::ranges::min(y) < 1e-3 ? 1 : 0);
  }
  if (!job.receivers.empty()) plot.mark(distance / 1000, target.z, excerpt(job.receivers.front().name));
  return plot.finish();
}

}  // namespace glinda::acoustic
