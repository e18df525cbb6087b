#pragma once

#include <gtest/gtest.h>

#include <random>

#include "kernels/flyover/flyover.hpp"
#include "tests/acoustic/reference.hpp"

namespace glinda::flyover {

using test::degree;

inline constexpr double speed = 340;
inline const Weather still_air{{0, speed}, {3000, speed}};
/// Cooler and windier with height, and the wind veers.
inline const Weather windy_air{
    {0, 342, 1, 0, 80}, {50, 341.5, 4, 2, 70}, {400, 340, 7, 8, 85}, {3000, 330, 10, 20, 30}};

/// 100 dB in every band at 1 m, over rigid ground, without absorption.
inline Job plain_job(const Weather& weather, Vector source, const std::vector<Vector>& receivers) {
  Job job{.sites = {{0, weather}},
          .emissions = {{0, source}},
          .flow_resistivity = INFINITY,
          .absorption = false,
          .list_eigenrays = true};
  job.spectrum.fill(1e10);
  for (const Vector& position : receivers) job.receivers.push_back({"", position});
  return job;
}

inline Heard heard_in(const Job& job) { return simulate(job).histories.at(0).at(0); }

inline double distance(Vector a, Vector b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }

class Flyover : public testing::Test {
 protected:
  double uniform(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }
  Vector place(double reach, double top) {
    return {uniform(-reach, reach), uniform(-reach, reach), top * std::pow(10, uniform(-3, 0))};
  }

 private:
  std::mt19937 random_{11};
};

}  // namespace glinda::flyover
