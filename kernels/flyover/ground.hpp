#pragma once

#include "kernels/flyover/band_math.hpp"
#include "kernels/flyover/bands.hpp"

namespace glinda::flyover {

/// Complex amplitudes, with time going as exp(-i w t).
struct ComplexBands {
  Bands re;
  Bands im;

  Complex operator[](int band) const { return {re[band], im[band]}; }
  void set(int band, Complex value) {
    re[band] = value.re;
    im[band] = value.im;
  }
};

/// Flat, locally reacting ground with Miki's impedance.
class Ground {
 public:
  /// Infinity gives a rigid ground.
  explicit Ground(double flow_resistivity_kpa_s_m2);

  /// The reflection coefficient of a spherical wave that travels for `seconds` in all.
  ComplexBands reflection(double sin_grazing, double seconds) const;

 private:
  bool rigid_;
  ComplexBands admittance_{};
  Bands root_hz_;
};

}  // namespace glinda::flyover
