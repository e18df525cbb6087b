#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

// Loops over bands vectorise with these, but not with their counterparts in the standard library.

namespace glinda::flyover {

struct Complex {
  float re;
  float im;
};

inline Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
inline Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
inline Complex operator*(float a, Complex b) { return {a * b.re, a * b.im}; }
inline Complex operator*(Complex a, Complex b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
inline Complex conjugate(Complex a) { return {a.re, -a.im}; }
inline float squared(Complex a) { return a.re * a.re + a.im * a.im; }
inline Complex operator/(Complex a, Complex b) { return (1 / squared(b)) * (a * conjugate(b)); }

/// The amplitude that is left after a loss, to 1e-5. Losses past 200 dB count as 200, which keeps floats
/// normal.
inline float amplitude_after(float loss_db) {
  const float exponent = (loss_db < 200 ? loss_db : 200) * -0.16609640F;
  const float whole = std::rint(exponent);
  const float x = (exponent - whole) * 0.69314718F;
  const float power = 1 + x * (1 + x * (1.0F / 2 + x * (1.0F / 6 + x * (1.0F / 24 + x * (1.0F / 120)))));
  return power * std::bit_cast<float>((static_cast<std::int32_t>(whole) + 127) << 23);
}

/// The sine of an angle given in whole turns, to 4e-6.
inline float sine_of_turns(float turns) {
  const float part = turns - std::rint(turns);
  const float x = 6.2831853F * std::copysign(0.25F - std::abs(0.25F - std::abs(part)), part);
  const float xx = x * x;
  return x * (1 + xx * (-1.0F / 6 + xx * (1.0F / 120 + xx * (-1.0F / 5040 + xx * (1.0F / 362880)))));
}

}  // namespace glinda::flyover
