#pragma once

#include <span>

#include "kernels/flyover/ground.hpp"
#include "kernels/flyover/job.hpp"

namespace glinda::flyover {

/// The A-weighting of IEC 61672-1.
double a_weighting_db(double hz);

/// Turns the arrivals along a spoke into levels: Doppler shift, absorption, ground, interference and shadow.
class Hearing {
 public:
  explicit Hearing(const Job& job);

  /// Fills `heard[i]` for `distances_m[i]` along a traced spoke. Distances must rise.
  void hear(const Spoke& spoke, const Emission& emission, std::span<const double> distances_m,
            std::span<Heard> heard) const;

 private:
  /// What a spoke's arrivals have in common.
  struct Path {
    const AbsorptionProfile* absorption;
    /// The source's, along the bearing, to its left, and up.
    Vector velocity;
    double sound_speed_m_s;
  };

  Bands amplitudes(const Path& path, const Arrival& arrival) const;
  Bands sum_of(const Path& path, std::span<Arrival> arrivals) const;
  void add_interfering(const Path& path, std::span<const Arrival> arrivals, Bands& energy) const;
  Bands in_shadow(const Path& path, std::span<Arrival> arrivals, double depth_m, double radius_m) const;

  /// Zeros on both sides of the spectrum leave room for any Doppler shift.
  static constexpr int padding = 16;
  std::array<float, band_count + 2 * padding> spectrum_{};
  Ground ground_;
  bool absorption_;
  Bands hz_;
  Bands a_weights_;
  Bands creeping_db_;
};

}  // namespace glinda::flyover
