#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "glinda/glinda.hpp"
#include "kernels/rays/medium.hpp"
#include "kernels/rays/ray.hpp"

namespace glinda::rays {

using Table = Kokkos::View<const double*, Kokkos::HostSpace>;
using Rays = Kokkos::View<Ray*, Kokkos::HostSpace>;

/// Traces rays through a moving, stratified medium. docs/acoustic.md derives the equations.
///
/// With s = 1 / c and m = u / c, a ray keeps its horizontal slowness p. Its total slowness is n = s - p m,
/// and its vertical slowness q = sqrt(n^2 - p^2). Along a parameter with dz = q dk, it gains the range
/// (p + m n) dk and the time s n dk.
struct RayStepper {
  /// Every member is 8 bytes wide, so that lanes vectorise.
  struct State {
    double p, q, n, m;
    double height, range, time;
    double turn_height;
    /// The next slab to try starts at `node` and is `width` layers thick.
    std::int64_t node;
    std::uint64_t width;
    /// All ones while the ray goes down, and 0 while it goes up.
    std::int64_t down;
    std::int64_t steps;
  };

  ReadsUnchanging<Table> nodes;
  ReadsUnchanging<Table> slabs;
  ReadsByRow<Table> launch_deg;
  WritesByRow<Rays> rays;
  Source source;
  std::int64_t top_node;
  double max_range_m;

  /// The error allowed in one step, as a fraction of that step.
  static constexpr double tolerance = 3e-4;

  KOKKOS_FUNCTION State start(std::int64_t ray) const {
    // An exactly level ray would have no direction in which to leave the source.
    constexpr double least_angle = 1e-7;
    const double launch = launch_deg(ray) * (std::numbers::pi / 180);
    const double angle = std::abs(launch) < least_angle ? least_angle : std::abs(launch);
    const double n = source.air.slowness / (1 + source.air.mach * std::cos(angle));
    const double p = n * std::cos(angle);
    // A ray held within the height tolerance of its source is level, and would turn without end.
    const bool level = source.below.slowness - p * source.below.mach < p &&
                       source.above.slowness - p * source.above.mach < p;
    const bool down = launch < 0;
    return {.p = p,
            .q = n * std::sin(angle),
            .n = n,
            .m = source.air.mach,
            .height = source.height_m,
            .range = level ? max_range_m : 0,
            .time = 0,
            .turn_height = level ? source.height_m : -1,
            .node = source.node_below + (down ? 1 : 0),
            .width = 1,
            .down = down ? -1 : 0,
            .steps = 0};
  }

  /// One time step: across a slab, or to the turning point inside a layer. A step whose error bound is too
  /// large is not taken, and the next tries half the slab. There are no branches, so that lanes vectorise.
  /// GCC is fickle about that: after any change here, check with -fopt-info-vec or scripts/bench rays.
  KOKKOS_FORCEINLINE_FUNCTION bool step(State& ray) const {
    // Stands for q^2 at a turning point, so that q is never 0.
    constexpr double tiny = 1e-100;
    const std::int64_t target = ray.node + ((static_cast<std::int64_t>(ray.width) ^ ray.down) - ray.down);
    // With the column in the base address, lanes compute one index for all the loads from a row.
    const auto at_target = [&](int column) { return (&nodes(column))[target * Medium::row_length]; };
    const auto of_slab = [&](int column) {
      return (&slabs(column))[(ray.node + target) * Medium::row_length];
    };
    const double far_m = at_target(Medium::mach);
    const double far_n = at_target(Medium::slowness) - ray.p * far_m;
    const double m_bulge = of_slab(Medium::mach_bulge);
    const double n_bulge = of_slab(Medium::slowness_bulge) - ray.p * m_bulge;

    // A ray that cannot reach the far side goes as far as its turning point.
    const double far_q2 = (far_n - ray.p) * (far_n + ray.p);
    const bool turns = far_q2 <= 0;
    const double near_q2 = ray.q * ray.q;
    const double part = turns ? near_q2 / (near_q2 - far_q2) : 1;
    const double far_q = std::sqrt(turns ? tiny : far_q2);
    const double rise = part * (at_target(Medium::height) - ray.height);
    const double n_change = part * (far_n - ray.n);
    const double m_change = part * (far_m - ray.m);

    // Were q^2 linear in height, q would be linear in k. Two Gauss points weigh what its bulge adds.
    const double q2_bulge = n_bulge * (ray.n + far_n) - n_change * n_change;
    const double per_q = 1 / (ray.q + far_q);
    // Adding to -0.0 is free; adding to 0.0 is not.
    double weights = -0.0;
    double mn = -0.0;
    double nn = -0.0;
    for (int point = 0; point < 2; ++point) {
      const double along = 0.5 + (point - 0.5) * std::numbers::inv_sqrt3;
      const double q = (1 - along) * ray.q + along * far_q;
      const double up = along * (ray.q + q) * per_q;
      const double arch = up * (1 - up);
      const double n = ray.n + n_change * up + n_bulge * arch;
      const double m = ray.m + m_change * up + m_bulge * arch;
      const double excess = arch * (q2_bulge / (q * q));
      const double weight = 1 + excess * (0.375 * excess - 0.5);
      weights += weight;
      mn += weight * n * m;
      nn += weight * n * n;
    }

    // The terms that two Gauss points miss: second order in the curvature and the kinks, and first order
    // where q changes much across the slab, which breaks their symmetry.
    const double skew = std::abs(far_q - ray.q) * per_q;
    const double curvature = std::abs(q2_bulge) * (per_q * per_q);
    const double kinks = far_n * of_slab(Medium::residual) / (ray.q * far_q + near_q2 * 0.02);
    const double error =
        0.05 * curvature * (curvature + skew * skew) + 0.8 * kinks * (kinks + 0.5 * skew + 0.005);

    const bool taken = (ray.width == 1) | (!turns & (error <= tolerance));
    const bool turned = taken & turns;
    const double half_k = std::abs(rise) * per_q;
    ray.range += taken ? half_k * (ray.p * weights + mn) : 0;
    ray.time += taken ? half_k * (nn + ray.p * mn) : 0;
    ray.height += taken ? rise : 0;
    ray.n += taken ? n_change : 0;
    ray.m += taken ? m_change : 0;
    ray.q = taken ? far_q : ray.q;
    ray.turn_height =
        (turned & (ray.turn_height < 0) & (ray.range <= max_range_m)) ? ray.height : ray.turn_height;

    // Slabs are aligned, so the lowest set bit of a node is the widest slab that starts there.
    const std::uint64_t wanted = error < tolerance / 256  ? 8 * ray.width
                                 : error < tolerance / 10 ? 2 * ray.width
                                                          : ray.width;
    const std::uint64_t bits = static_cast<std::uint64_t>(target) | wanted;
    ray.width = turned ? 1 : taken ? bits & (0 - bits) : ray.width / 2;
    ray.down = turned ? ~ray.down : ray.down;
    ray.node = taken ? target : ray.node;
    ++ray.steps;
    const bool leaves = taken & !turns & ((target == 0) | (target >= top_node));
    return !leaves & (ray.range < max_range_m);
  }

  KOKKOS_FUNCTION void finish(std::int64_t index, const State& ray) const {
    const Fate fate = ray.range >= max_range_m ? Fate::max_range : ray.node == 0 ? Fate::ground : Fate::top;
    rays(index) = {ray.range, ray.time, ray.turn_height, static_cast<std::uint32_t>(ray.steps), fate};
  }
};

/// Copies the medium and the angles, and writes each ray of the fan to `rays`.
RayStepper make_stepper(const Medium& medium, const Fan& fan, const Rays& rays);

}  // namespace glinda::rays
