#include "kernels/flyover/lattice.hpp"

#include <algorithm>
#include <array>
#include <numbers>

namespace glinda::flyover {
namespace {

std::int64_t ring_within(const Lattice& lattice, double radius_m) {
  return static_cast<std::int64_t>((std::sqrt(std::sqrt(1 + radius_m * lattice.per_scale)) - 1) /
                                   Lattice::ring_step);
}

/// The grid's corners as the source sees them, in order round it.
std::vector<Vector> corners(const Lattice& lattice, const Grid& grid) {
  const double west = grid.x.from_m - lattice.x;
  const double east = grid.x.to_m - lattice.x;
  const double south = grid.y.from_m - lattice.y;
  const double north = grid.y.to_m - lattice.y;
  return {{west, south}, {east, south}, {east, north}, {west, north}};
}

/// The part of a convex polygon to the left of the line through the origin at an angle.
std::vector<Vector> left_of(const std::vector<Vector>& polygon, double radians) {
  const double cos = std::cos(radians);
  const double sin = std::sin(radians);
  std::vector<Vector> kept;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vector& from = polygon[i];
    const Vector& to = polygon[(i + 1) % polygon.size()];
    const double from_side = cos * from.y - sin * from.x;
    const double to_side = cos * to.y - sin * to.x;
    if (from_side >= 0) kept.push_back(from);
    if ((from_side >= 0) != (to_side >= 0)) {
      const double part = from_side / (from_side - to_side);
      kept.push_back({std::lerp(from.x, to.x, part), std::lerp(from.y, to.y, part)});
    }
  }
  return kept;
}

double farthest(const std::vector<Vector>& points) {
  double distance = 0;
  for (const Vector& point : points) distance = std::max(distance, std::hypot(point.x, point.y));
  return distance;
}

/// Room for rounding in the choice of a ring.
constexpr double slack_m = 1e-3;

}  // namespace

Lattice lattice_around(const Emission& emission, const Grid& grid, std::int64_t first_node) {
  const double height = std::max(std::abs(emission.position.z - grid.height_m), 1.0);
  Lattice lattice{emission.position.x,
                  emission.position.y,
                  height * height,
                  1 / std::max(height, 30.0),
                  emission.time_s,
                  first_node,
                  0};
  lattice.rings = ring_within(lattice, farthest(corners(lattice, grid)) + slack_m) + 2;
  return lattice;
}

double ring_radius(const Lattice& lattice, std::int64_t ring) {
  const double root = 1 + static_cast<double>(ring) * Lattice::ring_step;
  return (root * root * root * root - 1) / lattice.per_scale;
}

Direction bearing_of(int index, int bearings) {
  const double radians = 2 * std::numbers::pi * index / bearings;
  return {std::cos(radians), std::sin(radians)};
}

RingSpan rings_needed(const Lattice& lattice, const Grid& grid, int bearing, int bearings) {
  // A little more than the angle to the next bearing, since the grid's loop finds angles only roughly.
  const double step = 2 * std::numbers::pi / bearings;
  const double half_width = step + 1e-3;
  const std::vector<Vector> wedge = left_of(left_of(corners(lattice, grid), bearing * step - half_width),
                                            bearing * step + half_width + std::numbers::pi);
  const double nearest = std::hypot(std::clamp(lattice.x, grid.x.from_m, grid.x.to_m) - lattice.x,
                                    std::clamp(lattice.y, grid.y.from_m, grid.y.to_m) - lattice.y);
  if (wedge.empty() && nearest > slack_m) return {};
  const std::int64_t first = ring_within(lattice, std::max(nearest - slack_m, 0.0));
  return {first, std::min(ring_within(lattice, farthest(wedge) + slack_m) + 2, lattice.rings) - first};
}

}  // namespace glinda::flyover
