#pragma once

#include <array>
#include <cmath>

namespace glinda::flyover {

/// The third-octave bands of aircraft noise, from 50 Hz to 10 kHz.
inline constexpr int band_count = 24;
using Bands = std::array<float, band_count>;

inline constexpr std::array<int, band_count> nominal_hz{50,   63,   80,   100,  125,  160,  200,  250,
                                                        315,  400,  500,  630,  800,  1000, 1250, 1600,
                                                        2000, 2500, 3150, 4000, 5000, 6300, 8000, 10000};

inline double exact_hz(int band) { return std::pow(10, 1.7 + band / 10.0); }

/// `value(hz)` in every band.
template <class Function>
Bands over_bands(const Function& value) {
  Bands bands{};
  for (int band = 0; band < band_count; ++band) bands[band] = static_cast<float>(value(exact_hz(band)));
  return bands;
}

/// Energies are mean squared pressures, in units of (20 uPa)^2.
inline double decibels(double energy) { return 10 * std::log10(energy); }
inline double energy_of(double level_db) { return std::pow(10, level_db / 10); }

}  // namespace glinda::flyover
