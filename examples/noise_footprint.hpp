#pragma once

// The sound energy that reaches the ground around a source, from random rays through a sheared wind.

#include <cmath>
#include <cstdint>
#include <glinda/glinda.hpp>

namespace footprint {

inline constexpr int cells_across = 24;
inline constexpr double reach_m = 3000;

/// Even and odd rays fill a map each, and the difference between the two shows the error.
using Maps = Kokkos::View<double[2][cells_across][cells_across], Kokkos::LayoutRight, Kokkos::HostSpace>;

struct RayStepper {
  /// A position, a unit direction, and the slope of the sound speed that the ray meets, over that speed.
  struct State {
    double x, y, height, east, north, up, bend;
  };

  glinda::Accumulates<Maps> maps;
  double source_height_m;
  /// How fast the wind toward the east grows with height, in 1/s.
  double shear;
  std::int64_t first_ray;

  KOKKOS_FUNCTION static double uniform(std::uint64_t seed) {
    seed = (seed ^ seed >> 30U) * 0xBF58476D1CE4E5B9U;
    seed = (seed ^ seed >> 27U) * 0x94D049BB133111EBU;
    return static_cast<double>((seed ^ seed >> 31U) >> 11U) * 0x1p-53;
  }

  KOKKOS_FUNCTION State start(int ray) const {
    const std::uint64_t seed = 2 * static_cast<std::uint64_t>(first_ray + ray) * 0x9E3779B97F4A7C15U;
    const double up = 2 * uniform(seed) - 1;
    const double azimuth = 6.283185307179586 * uniform(seed + 0x9E3779B97F4A7C15U);
    constexpr double cooling = -0.004;  // The standard atmosphere's slope of the sound speed, in 1/s.
    return {0,
            0,
            source_height_m,
            std::cos(azimuth),
            std::sin(azimuth),
            up,
            (cooling + shear * std::cos(azimuth)) / 340};
  }

  KOKKOS_FUNCTION static bool step(State& ray) {
    constexpr double step_m = 20;
    const double level_squared = 1 - ray.up * ray.up;
    const double level = std::sqrt(level_squared);
    ray.x += step_m * level * ray.east;
    ray.y += step_m * level * ray.north;
    ray.height += step_m * ray.up;
    ray.up -= step_m * ray.bend * level_squared;
    return ray.height > 0 && ray.height < reach_m && ray.x * ray.x + ray.y * ray.y < reach_m * reach_m;
  }

  KOKKOS_FUNCTION static int cell(double metres) {
    return static_cast<int>((metres / reach_m + 1) * cells_across / 2);
  }

  KOKKOS_FUNCTION void finish(int index, const State& ray) const {
    if (ray.height <= 0 && ray.x * ray.x + ray.y * ray.y < reach_m * reach_m)
      Kokkos::atomic_add(&maps(index % 2, cell(ray.y), cell(ray.x)), 1.0);
  }
};

class Footprint {
 public:
  Footprint(double source_height_m, double shear)
      : stepper_{glinda::accumulates(maps_), source_height_m, shear, 0} {}

  void refine(glinda::Pool& pool, int rays = 4096) {
    pool.parallel_steps("footprint", glinda::partition(rays).anywhere(), stepper_);
    stepper_.first_ray += rays;
  }

  /// The share of the energy that is estimated to lie in the wrong cell.
  double error() const {
    double difference = 0;
    double sum = 0;
    for (int y = 0; y < cells_across; ++y) {
      for (int x = 0; x < cells_across; ++x) {
        difference += std::abs(maps_(0, y, x) - maps_(1, y, x));
        sum += maps_(0, y, x) + maps_(1, y, x);
      }
    }
    return sum > 0 ? difference / sum : 1;
  }

 private:
  Maps maps_{"footprint"};
  RayStepper stepper_;
};

}  // namespace footprint
