#include "kernels/flyover/ground.hpp"

#include <algorithm>
#include <complex>
#include <numbers>

namespace glinda::flyover {
namespace {

/// 1 + i sqrt(pi) w exp(-w^2) erfc(-i w), given t = -i w. It rests on the rational approximation to the
/// Faddeeva function by Hui, Armstrong and Wray, whose two leading terms cancel here.
inline Complex boundary_loss(Complex t) {
  // The loss is under 1e-4 beyond this, and the polynomials would overflow.
  const float shrink = 100 / std::max(100.0F, std::abs(t.re) + std::abs(t.im));
  t = shrink * t;
  const auto horner = [t](Complex sum, float coefficient) {
    const Complex product = sum * t;
    return Complex{product.re + coefficient, product.im};
  };
  Complex above{0.4999977F * t.re + 5.2400345F, 0.4999977F * t.im};
  above = horner(horner(horner(horner(above, 26.2439887F), 77.3515884F), 135.4137243F), 122.6079318F);
  Complex below{t.re + 10.4798571F, t.im};
  below = horner(horner(horner(below, 53.9929069F), 170.3540018F), 348.7039177F);
  below = horner(horner(horner(below, 457.3344788F), 352.7306251F), 122.6079318F);
  return above / below;
}

}  // namespace

Ground::Ground(double flow_resistivity_kpa_s_m2)
    : rigid_(std::isinf(flow_resistivity_kpa_s_m2)),
      root_hz_(over_bands([](double hz) { return std::sqrt(hz); })) {
  for (int band = 0; band < band_count && !rigid_; ++band) {
    const double stiffness = std::pow(exact_hz(band) / flow_resistivity_kpa_s_m2, -0.632);
    const std::complex<float> admittance(1.0 / std::complex(1 + 5.50 * stiffness, 8.43 * stiffness));
    admittance_.set(band, {admittance.real(), admittance.imag()});
  }
}

ComplexBands Ground::reflection(double sin_grazing, double seconds) const {
  ComplexBands coefficient{};
  if (rigid_) {
    coefficient.re.fill(1);
    return coefficient;
  }
  // The numerical distance is w = sqrt(i k r / 2) (sin + admittance), and k r = 2 pi f seconds.
  const auto root = static_cast<float>(std::sqrt(std::numbers::pi / 2 * seconds));
  const Complex sine{static_cast<float>(sin_grazing), 0};
  const Complex one{1, 0};
  for (int band = 0; band < band_count; ++band) {
    const Complex sum = sine + admittance_[band];
    const Complex loss = boundary_loss((root * root_hz_[band]) * Complex{sum.re + sum.im, sum.im - sum.re});
    // R + (1 - R) F, where the plane wave's R is 1 - 2 admittance / sum.
    coefficient.set(band, one - (2.0F * admittance_[band] / sum) * (one - loss));
  }
  return coefficient;
}

}  // namespace glinda::flyover
