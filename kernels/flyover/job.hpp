#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernels/flyover/arrivals.hpp"
#include "kernels/flyover/bands.hpp"
#include "kernels/flyover/weather.hpp"

namespace glinda::flyover {

/// One source position. It is heard independently of all others.
struct Emission {
  double time_s = 0;
  Vector position;
  Vector velocity;
  /// Added to every band of the spectrum.
  double gain_db = 0;
};

struct Receiver {
  std::string name;
  Vector position;
};

struct GridAxis {
  double from_m = 0;
  double to_m = 0;
  std::int64_t count = 0;

  double step_m() const { return (to_m - from_m) / static_cast<double>(count - 1); }
  double at(std::int64_t index) const { return from_m + static_cast<double>(index) * step_m(); }
};

/// Receivers in rows that run east, from the south-west corner.
struct Grid {
  GridAxis x;
  GridAxis y;
  double height_m = 0;

  std::int64_t size() const { return x.count * y.count; }
};

struct Job {
  /// From west to east.
  std::vector<Site> sites;
  /// In order of time.
  std::vector<Emission> emissions;
  /// The energy in each band, 1 m from the source.
  Bands spectrum{};
  std::vector<Receiver> receivers;
  std::optional<Grid> grid;
  /// In kPa s / m^2; infinity for a rigid ground.
  double flow_resistivity = 200;
  /// From 1 to most_reflections.
  int reflections = 6;
  /// The spokes around each source position, for the grid.
  int bearings = 72;
  bool absorption = true;
  bool list_eigenrays = false;
  /// Run every loop as a plain Kokkos::parallel_for.
  bool baseline = false;
};

/// A ray that was traced to a receiver.
struct Eigenray {
  /// Of the wavefront's normal at launch. The azimuth is clockwise from north.
  double elevation_deg = 0;
  double azimuth_deg = 0;
  double time_s = 0;
  double spreading_db = 0;
  int reflections = 0;
  /// How far from the receiver it passed.
  double miss_m = 0;
};

/// What one receiver hears of one emission, as plain data.
struct Sound {
  /// When its first sound arrives.
  double time_s = 0;
  Bands bands{};
  double a_weighted = 0;
  /// With the slow time weighting.
  double a_slow = 0;
  int arrivals = 0;
  /// Set if the receiver lies in the shadow.
  std::optional<ShadowEdge> shadow;
};

struct Heard : Sound {
  std::vector<Eigenray> eigenrays;
};

/// A-weighted energy over the time of reception.
struct Exposure {
  /// With the slow time weighting: the latest, and the highest so far.
  double slow;
  double peak;
  double peak_time_s;
  double integral;
  /// The latest sample. Its energy is 0 before the first.
  double last;
  double last_time_s;
};

struct Result {
  /// For each receiver: one entry an emission, and their sum.
  std::vector<std::vector<Heard>> histories;
  std::vector<Exposure> exposures;
  /// For each point of the grid.
  std::vector<Exposure> footprint;
  std::int64_t rays = 0;
  std::string devices;
};

}  // namespace glinda::flyover
