#pragma once

#include <cstdint>
#include <vector>

#include "kernels/flyover/job.hpp"

namespace glinda::flyover {

/// The rings and bearings around one source position at which its sound is found, to be interpolated to a
/// grid. Ring i has the radius scale ((1 + i ring_step)^4 - 1): nearly even in its logarithm, and cheap to
/// invert.
struct Lattice {
  static constexpr double ring_step = 0.025;

  double x, y;
  /// The squared height above the grid, at least 1.
  double height2;
  double per_scale;
  double time_s;
  /// The node of bearing b and ring i is first_node + b rings + i.
  std::int64_t first_node;
  std::int64_t rings;
};

/// What varies slowly: the A-weighted energy times the squared straight distance, and the delay over it.
struct LatticeNode {
  double energy_m2;
  double delay_per_m;
};

Lattice lattice_around(const Emission& emission, const Grid& grid, std::int64_t first_node);

double ring_radius(const Lattice& lattice, std::int64_t ring);

/// Anticlockwise from the east.
Direction bearing_of(int index, int bearings);

struct RingSpan {
  std::int64_t first = 0;
  std::int64_t count = 0;
};

/// The rings of one bearing that some point of the grid is interpolated from.
RingSpan rings_needed(const Lattice& lattice, const Grid& grid, int bearing, int bearings);

}  // namespace glinda::flyover
