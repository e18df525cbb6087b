#pragma once

#include <numbers>

#include "glinda/glinda.hpp"
#include "kernels/flyover/lattice.hpp"

// NOLINTBEGIN(readability-implicit-bool-conversion): && and || would branch
namespace glinda::flyover {

/// Adds the next sample in time, joined to the last by a straight line.
KOKKOS_FORCEINLINE_FUNCTION void expose(Exposure& exposure, double time_s, double energy) {
  const bool is_first = exposure.last == 0;
  const double span = (is_first | (time_s < exposure.last_time_s)) ? 0 : time_s - exposure.last_time_s;
  exposure.integral += 0.5 * span * (energy + exposure.last);
  // The slow weighting forgets in 1 s. A series stands for exp(span), which would not vectorise.
  const double growth = 1 + span * (1.0 / 2 + span * (1.0 / 6 + span * (1.0 / 24 + span * (1.0 / 120))));
  const double kept = 1 / (1 + span * growth);
  const double slow =
      kept * exposure.slow + (1 - kept * growth) * energy + kept * (growth - 1) * exposure.last;
  exposure.slow = is_first ? energy : slow;
  exposure.peak_time_s = exposure.slow > exposure.peak ? time_s : exposure.peak_time_s;
  exposure.peak = exposure.slow > exposure.peak ? exposure.slow : exposure.peak;
  exposure.last = energy;
  exposure.last_time_s = time_s;
}

/// The angle of a point in turns from 0 to 1, anticlockwise from the east, to 2e-5. Unlike atan2, it
/// vectorises.
KOKKOS_FORCEINLINE_FUNCTION double turns_of(double x, double y) {
  const double across = std::abs(y);
  const double along = std::abs(x);
  const double t = (across - along) / (across + along + 1e-300);
  const double tt = t * t;
  const double arc = t * (0.9992150 + tt * (-0.3211819 + tt * (0.1462766 + tt * -0.0389929)));
  const double quarter = std::abs(0.125 + arc * (std::numbers::inv_pi / 2));
  const double half = x < 0 ? 0.5 - quarter : quarter;
  return y < 0 ? 1 - half : half;
}

template <class Value>
using HostArray = Kokkos::View<Value*, Kokkos::HostSpace>;

/// Adds a batch of source positions to each point of the grid, one position a step, in order of time.
struct FootprintStepper {
  struct State {
    Exposure exposure;
    double x, y;
    std::int64_t source;
  };

  Reads<HostArray<Lattice>> lattices;
  /// Bearing 0 comes again after the last one, twice, so that no angle needs wrapping.
  Reads<HostArray<LatticeNode>> nodes;
  WritesByRow<HostArray<Exposure>> exposures;
  std::int64_t sources;
  double bearings;
  std::int64_t columns;
  double west_m, south_m, x_step_m, y_step_m;

  KOKKOS_FUNCTION State start(std::int64_t point) const {
    const std::int64_t row = point / columns;
    return {exposures(point), west_m + static_cast<double>(point - row * columns) * x_step_m,
            south_m + static_cast<double>(row) * y_step_m, 0};
  }

  KOKKOS_FORCEINLINE_FUNCTION bool step(State& point) const {
    const Lattice& lattice = lattices(point.source);
    const double x = point.x - lattice.x;
    const double y = point.y - lattice.y;
    const double radius2 = x * x + y * y;
    const double ring =
        (std::sqrt(std::sqrt(1 + std::sqrt(radius2) * lattice.per_scale)) - 1) * (1 / Lattice::ring_step);
    const double bearing = turns_of(x, y) * bearings;
    const int inner = static_cast<int>(ring);
    const int right = static_cast<int>(bearing);
    const double outward = ring - inner;
    const double leftward = bearing - right;
    const std::int64_t node = lattice.first_node + right * lattice.rings + inner;
    const auto mix = [&](double LatticeNode::*value) {
      const auto along = [&](std::int64_t at) {
        return nodes(at).*value + outward * (nodes(at + 1).*value - nodes(at).*value);
      };
      return along(node) + leftward * (along(node + lattice.rings) - along(node));
    };
    const double distance2 = radius2 + lattice.height2;
    expose(point.exposure, lattice.time_s + mix(&LatticeNode::delay_per_m) * std::sqrt(distance2),
           mix(&LatticeNode::energy_m2) / distance2);
    return ++point.source < sources;
  }

  KOKKOS_FUNCTION void finish(std::int64_t point, const State& state) const {
    exposures(point) = state.exposure;
  }
};

}  // namespace glinda::flyover
// NOLINTEND(readability-implicit-bool-conversion)
