#include "kernels/flyover/sky.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace glinda::flyover {
namespace {

using rays::Medium;

/// The steps in which one site's weather becomes the next one's.
constexpr int columns_between_sites = 8;
/// A receiver or source on the ground is lifted by this, which is a hundredth of a radian at 10 kHz.
constexpr double least_height_m = 5e-5;
/// A level ray never crosses the plane, so a source is kept this far from it.
constexpr double least_gap_m = 1e-2;
constexpr double endless = std::numeric_limits<double>::infinity();

/// The slowness p along some direction for which p^2 + rest2 = (s - p m)^2. `sense` is the sign of the ray's
/// speed along it.
std::optional<double> slowness_along(double s, double m, double rest2, double sense) {
  const double discriminant = s * s - (1 - m * m) * rest2;
  if (discriminant <= 0) return std::nullopt;
  return (sense * std::sqrt(discriminant) - s * m) / (1 - m * m);
}

void set_air(Leg& leg, const rays::Air& air) {
  leg.m = air.mach;
  leg.cross_m = air.cross_mach;
  leg.n = air.slowness - leg.p * air.mach - leg.cross_p * air.cross_mach;
}

}  // namespace

Sky::Sky(std::span<const Site> sites, double plane_m, double ceiling_m)
    : plane_m_(std::max(plane_m, least_height_m)) {
  for (std::size_t site = 0; site + 1 < sites.size(); ++site) {
    for (int step = 0; step < columns_between_sites; ++step) {
      add_column(blend(sites[site].weather, sites[site + 1].weather, 1.0 * step / columns_between_sites),
                 std::lerp(sites[site].east_m, sites[site + 1].east_m, (step + 0.5) / columns_between_sites),
                 ceiling_m);
    }
  }
  add_column(sites.back().weather, endless, ceiling_m);
  if (stratified()) escape_ = EscapeTable(sites.back().weather, ceiling_m);
}

void Sky::add_column(Weather weather, double east_m, double ceiling_m) {
  add_cell(weather, 0, plane_m_);
  add_cell(weather, plane_m_, ceiling_m);
  AbsorptionProfile absorption(weather, ceiling_m);
  columns_.push_back({columns_.empty() ? -endless : columns_.back().east_m, east_m, std::move(weather),
                      std::move(absorption)});
}

void Sky::add_cell(const Weather& weather, double floor_m, double top_m) {
  Medium medium(slice(weather, floor_m, top_m));
  // Slabs are found from the bits of a node's number, so a cell starts at a multiple of its tree's width.
  const std::size_t tree = medium.nodes().size() - Medium::row_length;
  const std::size_t first = (nodes_.size() + tree - 1) / tree * tree;
  nodes_.resize(first);
  nodes_.insert(nodes_.end(), medium.nodes().begin(), medium.nodes().end());
  for (std::size_t row = first; row < nodes_.size(); row += Medium::row_length)
    nodes_[row + Medium::height] += floor_m;
  slabs_.resize(2 * first);
  slabs_.insert(slabs_.end(), medium.slabs().begin(), medium.slabs().end());
  cells_.push_back({std::move(medium), floor_m, static_cast<std::int64_t>(first) / Medium::row_length});
}

int Sky::column_at(double east_m) const {
  return static_cast<int>(std::ranges::lower_bound(columns_, east_m, {}, &Column::east_m) - columns_.begin());
}

Sky::Origin Sky::origin_at(Vector position) const {
  position.z = std::max(position.z, least_height_m);
  if (std::abs(position.z - plane_m_) < least_gap_m) position.z = plane_m_ + least_gap_m;
  const int column = column_at(position.x);
  const int index = 2 * column + (position.z > plane_m_ ? 1 : 0);
  const Cell& cell = cells_[index];
  const double height = position.z - cell.floor_m;

  const Weather& weather = columns_[column].weather;
  const auto density = [&](double height_m) {
    const WeatherLevel level = level_at(weather, height_m);
    return level.pressure_kpa / kelvin_at(level.sound_speed_m_s);
  };
  constexpr int samples = 8;
  rays::Air mean;
  for (int sample = 0; sample < samples; ++sample) {
    const WeatherLevel level =
        level_at(weather, plane_m_ + (position.z - plane_m_) * (sample + 0.5) / samples);
    const double share = 1 / (samples * level.sound_speed_m_s);
    mean = {mean.slowness + share, mean.mach + share * level.east_m_s,
            mean.cross_mach + share * level.north_m_s};
  }
  return {position,
          index,
          cell.medium.node_below(height),
          cell.medium.air_at(height),
          mean,
          density(plane_m_) / density(position.z),
          cells_[index | 1].medium.air_at(0),
          stratified() ? escape_.row_at(std::max(position.z, plane_m_)) : nullptr};
}

Flight Sky::launch(const Origin& origin, Direction bearing, Direction elevation, double across,
                   double time_limit) const {
  const rays::Air& air = origin.air;
  const double mach_along = air.mach * bearing.cos + air.cross_mach * bearing.sin;
  const double mach_across = air.cross_mach * bearing.cos - air.mach * bearing.sin;
  const double slowness =
      slowness_along(air.slowness - across * mach_across, mach_along * elevation.cos, across * across, 1)
          .value_or(air.slowness);
  const double along = slowness * elevation.cos;
  Flight flight{};
  Leg& leg = flight.leg;
  leg.p = along * bearing.cos - across * bearing.sin;
  leg.cross_p = along * bearing.sin + across * bearing.cos;
  leg.q = slowness * std::max(std::abs(elevation.sin), rays::least_angle);
  leg.down = elevation.sin < 0 ? -1 : 0;
  leg.x = origin.position.x;
  leg.y = origin.position.y;
  leg.height = origin.position.z;
  leg.time_limit = time_limit;
  // Where the weather varies, a trapped ray may yet be let out.
  leg.turns_left = 1000;
  set_air(leg, air);
  enter(flight, origin.cell, origin.node_below);
  return flight;
}

void Sky::enter(Flight& flight, int cell, std::int64_t node_below) const {
  Leg& leg = flight.leg;
  const std::int64_t first = cells_[cell].first_node;
  const bool above = cell % 2 == 1;
  flight.cell = cell;
  leg.ground = above ? -1 : first;
  leg.floor = above ? first : -1;
  leg.top = first + cells_[cell].medium.top_node();
  leg.node = first + node_below - leg.down;
  leg.width = 1;
  leg.low_wall = columns_[cell / 2].west_m;
  leg.high_wall = columns_[cell / 2].east_m;
  if (stratified()) leg.turns_left = 2;
}

/// A wall keeps the slowness along it. A ray too nearly parallel to get through is mirrored.
void Sky::refract(Flight& flight) const {
  Leg& leg = flight.leg;
  const double eastward = leg.x == leg.high_wall ? 1 : -1;
  const auto try_cell = [&](int index, double sense) {
    const Cell& cell = cells_[index];
    const rays::Air air = cell.medium.air_at(leg.height - cell.floor_m);
    const auto p = slowness_along(air.slowness - leg.cross_p * air.cross_mach, air.mach,
                                  leg.q * leg.q + leg.cross_p * leg.cross_p, sense);
    if (!p) return false;
    leg.p = *p;
    set_air(leg, air);
    enter(flight, index, cell.medium.node_below(leg.height - cell.floor_m));
    return true;
  };
  --leg.turns_left;
  if (!try_cell(flight.cell + 2 * static_cast<int>(eastward), eastward) &&
      !try_cell(flight.cell, -eastward)) {
    leg.turns_left = 0;
  }
}

Sky::Event Sky::resume(Flight& flight) const {
  Leg& leg = flight.leg;
  if (leg.turns_left <= 0) return Event::lost;
  // A blocked step leaves the width at 0.
  if (leg.width == 0) {
    refract(flight);
    return leg.turns_left > 0 ? Event::changed_column : Event::lost;
  }
  const bool above = flight.cell % 2 == 1;
  const bool crossed = above ? leg.down != 0 && leg.node == leg.floor : leg.down == 0 && leg.node >= leg.top;
  if (!crossed) return Event::lost;
  enter(flight, flight.cell ^ 1, above ? cells_[flight.cell - 1].medium.top_node() - 1 : 0);
  return Event::crossed_plane;
}

}  // namespace glinda::flyover
