#include <gtest/gtest.h>

#include <algorithm>
#include <complex>
#include <random>

#include "kernels/flyover/escape.hpp"
#include "kernels/flyover/hearing.hpp"
#include "tests/acoustic/reference.hpp"
#include "tests/support.hpp"

namespace glinda::flyover {
namespace {

TEST(Absorption, MatchesThePublishedValuesOfIso9613) {
  const auto file = test::data_file("rays/iso9613_1_absorption.csv");
  if (!exists(file)) GTEST_SKIP() << "no reference data";
  test::Results table(file, "exact_hz");
  ASSERT_EQ(table.size(), 72U);
  double worst = 0;
  for (std::size_t row = 0; row < table.size(); ++row) {
    const auto value = [&](const char* column) { return *table.value(row, column); };
    EXPECT_EQ(nominal_hz.at(row % band_count), value("nominal_hz"));
    const Weather air{{0, sound_speed_at(value("temperature_c") + zero_celsius_k), 0, 0,
                       value("relative_humidity_pct"), value("pressure_kpa")}};
    Weather column{air[0], air[0]};
    column[1].height_m = 1000;
    const double db_per_km =
        1000 * AbsorptionProfile(column, 1000).mean_db_per_m(100, 700).at(row % band_count);
    worst = std::max(worst, std::abs(db_per_km / value("published_db_per_km") - 1));
  }
  RecordProperty("worst", std::to_string(worst));
  EXPECT_LT(worst, 0.005);
}

TEST(Absorption, IsAboutFiveDecibelsAKilometreAtOneKilohertz) {
  EXPECT_NEAR(AirAbsorption(293.15, 70, standard_pressure_kpa).db_per_m(1000), 0.005, 1e-4);
}

TEST(AWeighting, MatchesTheStandard) {
  for (const auto& [band, db] : {std::pair{0, -30.2}, {7, -8.6}, {13, 0.0}, {17, 1.3}, {23, -2.5}}) {
    EXPECT_NEAR(a_weighting_db(exact_hz(band)), db, 0.05);
  }
}

/// exp(-w^2) erfc(-i w) is the integral of exp(-t^2 / 4 + i w t) / sqrt(pi) over all positive t.
std::complex<double> faddeeva(std::complex<double> w) {
  const double step = 0.04 / (1 + std::abs(w));
  const auto at = [w](double t) { return std::exp(std::complex(-t * t / 4 - w.imag() * t, w.real() * t)); };
  std::complex<double> sum = 0;
  for (int i = 0; i * step < 20 && std::abs(at(i * step)) > 1e-12; ++i)
    sum += at(i * step) + 4.0 * at((i + 0.5) * step) + at((i + 1) * step);
  return sum * step / 6.0 * std::numbers::inv_sqrtpi;
}

TEST(Ground, ReflectsASphericalWaveAsQuadratureDoes) {
  std::mt19937 random(3);
  const auto power = [&](double low, double high) {
    return std::pow(10, std::uniform_real_distribution(low, high)(random));
  };
  const std::complex<double> i(0, 1);
  int compared = 0;
  for (int round = 0; round < 150; ++round) {
    const double resistivity = power(1.3, 4.3);
    const double sine = power(-3, 0);
    const double seconds = power(-2, 0.5);
    const int band = round % band_count;
    const double x = std::pow(exact_hz(band) / resistivity, -0.632);
    const std::complex<double> admittance = 1.0 / (1 + 5.5 * x + 8.43 * x * i);
    const std::complex<double> plane = (sine - admittance) / (sine + admittance);
    const std::complex<double> w =
        std::sqrt(i * std::numbers::pi * exact_hz(band) * seconds) * (sine + admittance);
    if (w.imag() < -2) continue;  // The integrand grows too large.
    ++compared;
    const std::complex<double> exact =
        plane + (1.0 - plane) * (1.0 + i * w * faddeeva(w) / std::numbers::inv_sqrtpi);
    const Complex found = Ground(resistivity).reflection(sine, seconds)[band];
    EXPECT_LT(std::abs(std::complex<double>(found.re, found.im) - exact), 3e-3) << w;
  }
  EXPECT_GT(compared, 140);
}

TEST(EscapeTable, NeverLetsGoOfARayThatTurns) {
  std::mt19937 random(5);
  const auto uniform = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  Weather weather;
  for (int level = 0; level <= 30; ++level)
    weather.push_back({100.0 * level, uniform(335, 345) - level, uniform(-40, 40), uniform(-40, 40)});
  const EscapeTable table(weather, 3000);
  int escaped = 0;
  for (int round = 0; round < 3000; ++round) {
    const double height = uniform(0, 3000);
    const double cos = std::cos(round);
    const double sin = std::sin(round);
    const auto sweep = [&](const WeatherLevel& level) {
      return level.sound_speed_m_s + level.east_m_s * cos + level.north_m_s * sin;
    };
    double fastest = sweep(level_at(weather, height));
    for (const WeatherLevel& level : weather)
      fastest = std::max(fastest, level.height_m > height ? sweep(level) : 0);
    EXPECT_FALSE(EscapeTable::escapes(table.row_at(height), cos / fastest, sin / fastest));
    escaped += EscapeTable::escapes(table.row_at(height), cos / (fastest + 1), sin / (fastest + 1)) ? 1 : 0;
  }
  EXPECT_GT(escaped, 2500);
}

}  // namespace
}  // namespace glinda::flyover
