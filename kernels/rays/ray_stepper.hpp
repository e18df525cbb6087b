#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "kernels/rays/ray_step.hpp"

// NOLINTBEGIN(readability-implicit-bool-conversion): && and || would branch
namespace glinda::rays {

using Rays = Kokkos::View<Ray*, Kokkos::HostSpace>;

/// Traces the rays of a fan, in one vertical plane, to their first ground hits.
struct RayStepper {
  struct State : RayState {
    double turn_height;
    std::int64_t steps;
  };

  ReadsUnchanging<Table> nodes;
  ReadsUnchanging<Table> slabs;
  ReadsByRow<Table> launch_deg;
  WritesByRow<Rays> rays;
  Source source;
  std::int64_t top_node;
  double max_range_m;

  KOKKOS_FUNCTION State start(std::int64_t ray) const {
    const double launch = launch_deg(ray) * (std::numbers::pi / 180);
    const double angle = std::abs(launch) < least_angle ? least_angle : std::abs(launch);
    const double n = source.air.slowness / (1 + source.air.mach * std::cos(angle));
    const double p = n * std::cos(angle);
    // A ray held within the height tolerance of its source is level, and would turn without end.
    const bool level = source.below.slowness - p * source.below.mach < p &&
                       source.above.slowness - p * source.above.mach < p;
    const bool down = launch < 0;
    return {{.p = p,
             .q = n * std::sin(angle),
             .n = n,
             .m = source.air.mach,
             .height = source.height_m,
             .x = level ? max_range_m : 0,
             .time = 0,
             .node = source.node_below + (down ? 1 : 0),
             .width = 1,
             .down = down ? -1 : 0},
            level ? source.height_m : -1,
            0};
  }

  KOKKOS_FORCEINLINE_FUNCTION bool step(State& ray) const {
    Step step = step_ray(nodes, slabs, ray);
    ray.turn_height =
        (step.turned & (ray.turn_height < 0) & (ray.x <= max_range_m)) ? ray.height : ray.turn_height;
    ++ray.steps;
    const bool leaves = step.crossed & ((step.target == 0) | (step.target >= top_node));
    return !leaves & (ray.x < max_range_m);
  }

  KOKKOS_FUNCTION void finish(std::int64_t index, const State& ray) const {
    const Fate fate = ray.x >= max_range_m ? Fate::max_range : ray.node == 0 ? Fate::ground : Fate::top;
    rays(index) = {ray.x, ray.time, ray.turn_height, static_cast<std::uint32_t>(ray.steps), fate};
  }
};

/// Copies the medium and the angles, and writes each ray of the fan to `rays`.
RayStepper make_stepper(const Medium& medium, const Fan& fan, const Rays& rays);

}  // namespace glinda::rays
// NOLINTEND(readability-implicit-bool-conversion)
