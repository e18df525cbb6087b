#pragma once

#include <array>
#include <vector>

#include "kernels/flyover/bands.hpp"
#include "kernels/flyover/weather.hpp"

namespace glinda::flyover {

/// The absorption of pure tones by air of one state, after ISO 9613-1.
class AirAbsorption {
 public:
  AirAbsorption(double kelvin, double humidity_pct, double pressure_kpa);

  double db_per_m(double hz) const;

 private:
  struct Relaxation {
    double hz;
    double strength;
  };

  double classical_;
  /// Of oxygen and of nitrogen.
  std::array<Relaxation, 2> relaxations_{};
};

/// The absorption in every band, summed from the ground upward, so that any span of heights takes two
/// look-ups.
class AbsorptionProfile {
 public:
  AbsorptionProfile(const Weather& weather, double ceiling_m);

  Bands mean_db_per_m(double low_m, double high_m) const;

 private:
  double step_m_;
  std::vector<Bands> sums_;
};

}  // namespace glinda::flyover
