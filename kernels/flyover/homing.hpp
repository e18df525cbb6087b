#pragma once

#include <vector>

#include "kernels/flyover/job.hpp"

namespace glinda::flyover {

/// Shoots rays at the one receiver of a traced spoke, starting from each tube that holds it.
class Homing {
 public:
  static constexpr int rounds = 6;

  /// Shoots the first rays.
  void begin(Spoke& spoke);
  /// Once those are traced: keeps the best so far, and shoots again if `again` and they missed.
  void correct(Spoke& spoke, bool again);

  /// In order of arrival.
  std::vector<Eigenray> eigenrays() const;

 private:
  struct Target {
    Arrival arrival;
    double metres_per_radian;
    /// The latest shot, or -1 when there will be no more.
    int ray;
    Eigenray best;
  };

  std::vector<Target> targets_;
};

}  // namespace glinda::flyover
