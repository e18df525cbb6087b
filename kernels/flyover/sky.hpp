#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/flyover/absorption.hpp"
#include "kernels/flyover/escape.hpp"
#include "kernels/flyover/weather.hpp"
#include "kernels/rays/medium.hpp"
#include "kernels/rays/ray.hpp"

namespace glinda::flyover {

/// East, north and up.
struct Vector {
  double x = 0;
  double y = 0;
  double z = 0;
};

/// A unit vector in a plane.
struct Direction {
  double cos = 1;
  double sin = 0;
};

/// A ray's way through one cell of the sky. Every member is 8 bytes wide, so that lanes vectorise.
struct Leg : rays::SolidRayState {
  double time_limit;
  /// q at the latest reflection.
  double ground_q;
  /// The cell's lowest node is `ground`, which reflects, or `floor`, which ends the leg. The other is -1.
  std::int64_t ground, floor, top;
  std::int64_t reflections;
  /// Turns and reflections, after which the ray counts as trapped.
  std::int64_t turns_left;
};

struct Flight {
  Leg leg;
  std::int32_t cell;
  /// For the owner, to tell its rays apart.
  std::int32_t ray;
};

/// The atmosphere cut into stratified cells: columns from west to east, each split at the height of the
/// receivers. A ray is traced one cell at a time, so it stops wherever a receiver might be.
class Sky {
 public:
  /// What all rays from one place share.
  struct Origin {
    Vector position;
    int cell;
    std::int64_t node_below;
    rays::Air air;
    /// The mean from the source to the receivers.
    rays::Air mean_air;
    /// The density at the receivers over that at the source.
    double density_ratio;
    rays::Air plane_air;
    /// For EscapeTable::escapes(); null unless the sky is stratified.
    const float* overhead;
  };

  enum class Event : std::uint8_t { crossed_plane, changed_column, lost };

  /// `sites` go from west to east. Throws std::invalid_argument if their air cannot be traced.
  Sky(std::span<const Site> sites, double plane_m, double ceiling_m);

  Origin origin_at(Vector position) const;

  /// A ray whose slowness has the part `across` to the left of `bearing`, and the rest at `elevation`.
  Flight launch(const Origin& origin, Direction bearing, Direction elevation, double across,
                double time_limit) const;

  /// Moves a flight whose leg has ended into its next cell.
  Event resume(Flight& flight) const;

  double plane_m() const { return plane_m_; }
  bool stratified() const { return columns_.size() == 1; }
  const AbsorptionProfile& absorption_at(double east_m) const {
    return columns_[column_at(east_m)].absorption;
  }

  /// The rows of all cells, in the layout of rays::Medium.
  const std::vector<double>& nodes() const { return nodes_; }
  const std::vector<double>& slabs() const { return slabs_; }

 private:
  struct Column {
    double west_m;
    double east_m;
    Weather weather;
    AbsorptionProfile absorption;
  };

  /// Column c has the cell 2 c under the plane and 2 c + 1 above it.
  struct Cell {
    rays::Medium medium;
    double floor_m;
    std::int64_t first_node;
  };

  void add_column(Weather weather, double east_m, double ceiling_m);
  void add_cell(const Weather& weather, double floor_m, double top_m);
  int column_at(double east_m) const;
  void enter(Flight& flight, int cell, std::int64_t node_below) const;
  void refract(Flight& flight) const;

  double plane_m_;
  std::vector<Column> columns_;
  std::vector<Cell> cells_;
  EscapeTable escape_;
  std::vector<double> nodes_;
  std::vector<double> slabs_;
};

}  // namespace glinda::flyover
