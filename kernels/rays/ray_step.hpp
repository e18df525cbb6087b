#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <string>
#include <type_traits>
#include <vector>

#include "glinda/glinda.hpp"
#include "kernels/rays/medium.hpp"
#include "kernels/rays/ray.hpp"
#include "kernels/to_view.hpp"

// NOLINTBEGIN(readability-implicit-bool-conversion): && and || would branch

namespace glinda::rays {

using Table = Kokkos::View<const double*, Kokkos::HostSpace>;
using HostRange = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::IndexType<std::int64_t>>;

inline Table make_table(const std::string& label, const std::vector<double>& values) {
  return kernels::to_view(label, values);
}

/// What a step did. It did nothing if the slab was too wide. GCC would keep a const Step in memory, and not
/// vectorise.
struct Step {
  bool crossed;
  bool turned;
  /// The node on the far side.
  std::int64_t target;
};

/// The error allowed in one step, as a fraction of that step.
inline constexpr double step_tolerance = 3e-4;

/// Slabs are aligned, so the lowest set bit of a node is the widest slab that starts there.
KOKKOS_FORCEINLINE_FUNCTION std::uint64_t width_after(std::uint64_t width, std::int64_t node, double error) {
  const std::uint64_t wanted = error < step_tolerance / 256  ? 8 * width
                               : error < step_tolerance / 10 ? 2 * width
                                                             : width;
  const std::uint64_t bits = static_cast<std::uint64_t>(node) | wanted;
  return bits & (0 - bits);
}

/// `near_share` is q at the step's start over the sum of q at both ends: a ray lingers where q is small.
KOKKOS_FORCEINLINE_FUNCTION void add_integrals(SolidRayState& ray, bool taken, double y_change,
                                               double k_change, double time_change, double rise,
                                               double near_share) {
  const double mean_height = ray.height + rise * (1.0 / 3) * (1 + near_share);
  ray.y += taken ? y_change : 0;
  ray.spread += taken ? k_change : 0;
  ray.height_sum += taken ? time_change * mean_height : 0;
  ray.height2_sum += taken ? time_change * (mean_height * mean_height + rise * rise * (1.0 / 12)) : 0;
}

/// One time step through a moving, stratified medium: across a slab, or to the turning point inside a layer.
/// docs/acoustic.md derives the equations.
///
/// With s = 1 / c and m = u / c, a ray keeps its horizontal slowness p. Its total slowness is n = s - p.m,
/// and its vertical slowness q = sqrt(n^2 - p^2). Along a parameter with dz = q dk, it moves by
/// (p + m n) dk and gains the time s n dk.
///
/// A step whose error bound is too large is not taken, and the next tries half the slab. There are no
/// branches, so that lanes vectorise. GCC is fickle about that: after any change here, check with
/// -fopt-info-vec, or scripts/bench rays and flyover.
template <class State>
KOKKOS_FORCEINLINE_FUNCTION Step step_ray(const ReadsUnchanging<Table>& nodes,
                                          const ReadsUnchanging<Table>& slabs, State& ray) {
  constexpr bool solid = std::is_base_of_v<SolidRayState, State>;
  // Stands for q^2 at a turning point, so that q is never 0.
  constexpr double tiny = 1e-100;
  const std::int64_t target = ray.node + ((static_cast<std::int64_t>(ray.width) ^ ray.down) - ray.down);
  // With the column in the base address, lanes compute one index for all the loads from a row.
  const auto at_target = [&](int column) { return (&nodes(column))[target * Medium::row_length]; };
  const auto of_slab = [&](int column) { return (&slabs(column))[(ray.node + target) * Medium::row_length]; };
  const double far_m = at_target(Medium::mach);
  const double m_bulge = of_slab(Medium::mach_bulge);
  [[maybe_unused]] const double cross_m_bulge = of_slab(Medium::cross_mach_bulge);
  double far_n = at_target(Medium::slowness) - ray.p * far_m;
  double n_bulge = of_slab(Medium::slowness_bulge) - ray.p * m_bulge;
  if constexpr (solid) {
    far_n -= ray.cross_p * at_target(Medium::cross_mach);
    n_bulge -= ray.cross_p * cross_m_bulge;
  }

  // A ray that cannot reach the far side goes as far as its turning point.
  double far_q2 = (far_n - ray.p) * (far_n + ray.p);
  if constexpr (solid) far_q2 -= ray.cross_p * ray.cross_p;
  const bool turns = far_q2 <= 0;
  const double near_q2 = ray.q * ray.q;
  const double part = turns ? near_q2 / (near_q2 - far_q2) : 1;
  const double far_q = std::sqrt(turns ? tiny : far_q2);
  const double rise = part * (at_target(Medium::height) - ray.height);
  const double n_change = part * (far_n - ray.n);
  const double m_change = part * (far_m - ray.m);
  [[maybe_unused]] double cross_m_change = 0;
  if constexpr (solid) cross_m_change = part * (at_target(Medium::cross_mach) - ray.cross_m);

  // Were q^2 linear in height, q would be linear in k. Two Gauss points weigh what its bulge adds.
  const double q2_bulge = n_bulge * (ray.n + far_n) - n_change * n_change;
  const double per_q = 1 / (ray.q + far_q);
  // Adding to -0.0 is free; adding to 0.0 is not.
  double weights = -0.0;
  double nn = -0.0;
  double mn = -0.0;
  [[maybe_unused]] double cross_mn = -0.0;
  for (int point = 0; point < 2; ++point) {
    const double along = 0.5 + (point - 0.5) * std::numbers::inv_sqrt3;
    const double q = (1 - along) * ray.q + along * far_q;
    const double up = along * (ray.q + q) * per_q;
    const double arch = up * (1 - up);
    const double n = ray.n + n_change * up + n_bulge * arch;
    const double excess = arch * (q2_bulge / (q * q));
    const double weight = 1 + excess * (0.375 * excess - 0.5);
    weights += weight;
    nn += weight * n * n;
    mn += weight * n * (ray.m + m_change * up + m_bulge * arch);
    if constexpr (solid) cross_mn += weight * n * (ray.cross_m + cross_m_change * up + cross_m_bulge * arch);
  }

  // The terms that two Gauss points miss: second order in the curvature and the kinks, and first order
  // where q changes much across the slab, which breaks their symmetry.
  const double skew = std::abs(far_q - ray.q) * per_q;
  const double curvature = std::abs(q2_bulge) * (per_q * per_q);
  const double kinks = far_n * of_slab(Medium::residual) / (ray.q * far_q + near_q2 * 0.02);
  const double error =
      0.05 * curvature * (curvature + skew * skew) + 0.8 * kinks * (kinks + 0.5 * skew + 0.005);

  const double half_k = std::abs(rise) * per_q;
  const double x_change = half_k * (ray.p * weights + mn);
  double time_change = half_k * (nn + ray.p * mn);
  bool taken = (ray.width == 1) | (!turns & (error <= step_tolerance));

  if constexpr (solid) {
    taken = taken & (ray.x + x_change >= ray.low_wall) & (ray.x + x_change <= ray.high_wall);

    time_change += half_k * ray.cross_p * cross_mn;
    ray.cross_m += taken ? cross_m_change : 0;
    add_integrals(ray, taken, half_k * (ray.cross_p * weights + cross_mn), half_k * weights, time_change,
                  rise, ray.q * per_q);
  }
  const bool turned = taken & turns;
  ray.x += taken ? x_change : 0;
  ray.time += taken ? time_change : 0;
  ray.height += taken ? rise : 0;
  ray.n += taken ? n_change : 0;
  ray.m += taken ? m_change : 0;
  ray.q = taken ? far_q : ray.q;

  const std::uint64_t wider = width_after(ray.width, target, error);
  ray.width = turned ? 1 : taken ? wider : ray.width / 2;
  ray.down = turned ? ~ray.down : ray.down;
  ray.node = taken ? target : ray.node;
  return {static_cast<bool>(taken & !turns), turned, target};
}

}  // namespace glinda::rays
// NOLINTEND(readability-implicit-bool-conversion)
