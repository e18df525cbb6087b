#pragma once

#include <cfloat>

#include "kernels/flyover/sky.hpp"
#include "kernels/rays/ray_step.hpp"

// NOLINTBEGIN(readability-implicit-bool-conversion): && and || would branch
namespace glinda::flyover {

using Flights = Kokkos::View<Flight*, Kokkos::HostSpace>;

/// Takes each flight to the end of its leg, reflecting it from the ground on the way.
struct LegStepper {
  ReadsUnchanging<rays::Table> nodes;
  ReadsUnchanging<rays::Table> slabs;
  WritesByRow<Flights> flights;

  KOKKOS_FUNCTION Leg start(std::int64_t flight) const { return flights(flight).leg; }

  KOKKOS_FORCEINLINE_FUNCTION bool step(Leg& leg) const {
    const std::uint64_t width = leg.width;
    rays::Step step = rays::step_ray(nodes, slabs, leg);
    const bool reflects = step.crossed & (step.target == leg.ground);
    leg.down = reflects ? 0 : leg.down;
    leg.width = reflects ? width : leg.width;
    leg.ground_q = reflects ? leg.q : leg.ground_q;
    leg.reflections += reflects ? 1 : 0;
    leg.turns_left -= (reflects | step.turned) ? 1 : 0;
    const bool leaves = step.crossed & ((step.target == leg.floor) | (step.target >= leg.top));
    return !leaves & (leg.width != 0) & (leg.turns_left > 0) & (leg.time < leg.time_limit);
  }

  KOKKOS_FUNCTION void finish(std::int64_t flight, const Leg& leg) const {
    flights(flight).leg = leg;
    if (leg.width == 0) go_to_wall(flights(flight).leg);
  }

  /// Takes the part of a blocked step that lies before the wall. Within a layer all is nearly linear in x,
  /// except for the height, which is a parabola.
  KOKKOS_FUNCTION void go_to_wall(Leg& leg) const {
    Leg far = leg;
    far.width = 1;
    far.low_wall = -DBL_MAX;
    far.high_wall = DBL_MAX;
    rays::step_ray(nodes, slabs, far);
    const double wall = far.x > leg.high_wall ? leg.high_wall : leg.low_wall;
    const double part = (wall - leg.x) / (far.x - leg.x);
    const double q = leg.q + part * (far.q - leg.q);
    leg.height += (far.height - leg.height) * part * (leg.q + q) / (leg.q + far.q);
    leg.q = q;
    leg.x = wall;
    leg.y += part * (far.y - leg.y);
    leg.time += part * (far.time - leg.time);
    leg.spread += part * (far.spread - leg.spread);
    leg.height_sum += part * (far.height_sum - leg.height_sum);
    leg.height2_sum += part * (far.height2_sum - leg.height2_sum);
  }
};

}  // namespace glinda::flyover
// NOLINTEND(readability-implicit-bool-conversion)
