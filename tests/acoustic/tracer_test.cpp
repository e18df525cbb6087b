#include "kernels/rays/tracer.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "apps/acoustic/angles.hpp"
#include "apps/acoustic/profile_reader.hpp"
#include "glinda/explain.hpp"
#include "tests/acoustic/reference.hpp"
#include "tests/support.hpp"

namespace glinda::rays {
namespace {

constexpr double relative_tolerance = 5e-4;
using test::degree;
using test::Way;
using test::ways;

std::vector<Ray> trace(const Atmosphere& atmosphere, const Fan& fan) {
  Tracer tracer(Medium(atmosphere), fan);
  tracer.trace();
  return {tracer.rays().begin(), tracer.rays().end()};
}

class ReferenceRays : public testing::TestWithParam<std::string> {};

TEST_P(ReferenceRays, MatchInEveryVariant) {
  const auto file = test::data_file("rays/" + GetParam() + "_rays.csv");
  if (!exists(file)) GTEST_SKIP() << "no reference data";
  const Atmosphere atmosphere =
      acoustic::read_profile(test::data_file("rays/" + GetParam() + "_profile.csv"), {}).atmosphere;
  test::Results table(file, "fate");
  const auto value = [&](std::size_t row, const char* column) { return table.value(row, column); };
  Fan fan{*value(0, "source_height_m"), {}};
  for (std::size_t row = 0; row < table.size(); ++row) fan.launch_deg.push_back(*value(row, "launch_deg"));

  for (const Way& way : ways) {
    configure(way.settings);
    const std::vector<Ray> rays = trace(atmosphere, fan);
    for (std::size_t row = 0; row < rays.size(); ++row) {
      SCOPED_TRACE(testing::Message() << way.name << " at " << fan.launch_deg[row]);
      const std::string& fate = table.text(row, "fate");
      EXPECT_EQ(rays[row].fate, fate == "ground"    ? Fate::ground
                                : fate == "escapes" ? Fate::top
                                                    : Fate::max_range);
      EXPECT_NEAR(rays[row].turn_height_m, value(row, "turn_height_m").value_or(-1), 0.1);
      if (fate != "ground") continue;
      EXPECT_NEAR(rays[row].range_m / *value(row, "range_m"), 1, relative_tolerance);
      EXPECT_NEAR(rays[row].time_s / *value(row, "time_s"), 1, relative_tolerance);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Cases, ReferenceRays,
                         testing::Values("day_still", "night_downwind", "night_upwind", "g2s_east"));

TEST(Tracer, HostVariantsAgreeToTheBit) {
  const Atmosphere atmosphere = acoustic::built_in_profile({}).atmosphere;
  const Fan fan{600, acoustic::parse_angles("-40:40:2001"), 1e5};
  Tracer baseline(Medium(atmosphere), fan);
  baseline.trace_baseline();
  for (const Way& way : ways) {
    if (way.settings.devices.empty()) continue;  // It may use a GPU, which rounds differently.
    configure(way.settings);
    EXPECT_TRUE(std::ranges::equal(trace(atmosphere, fan), baseline.rays(), [](const Ray& a, const Ray& b) {
      return a.fate == b.fate && a.steps == b.steps && a.range_m == b.range_m && a.time_s == b.time_s &&
             a.turn_height_m == b.turn_height_m;
    })) << way.name;
  }
}

TEST(Tracer, RaysAreCirclesInAConstantGradient) {
  constexpr double speed = 340;
  constexpr double gradient = 0.05;
  const Fan fan{0, acoustic::parse_angles("0.5:40:80")};
  const std::vector<Ray> rays = trace({{0, speed, 0}, {3000, speed + 3000 * gradient, 0}}, fan);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const double angle = fan.launch_deg[i] * degree;
    ASSERT_EQ(rays[i].fate, Fate::ground);
    EXPECT_NEAR(rays[i].range_m / (2 * speed / gradient * std::tan(angle)), 1, relative_tolerance);
    EXPECT_NEAR(rays[i].time_s / (2 / gradient * std::atanh(std::sin(angle))), 1, relative_tolerance);
    EXPECT_NEAR(rays[i].turn_height_m, speed / gradient * (1 / std::cos(angle) - 1), 0.1);
  }
}

TEST(Tracer, AUniformWindCarriesTheRay) {
  const std::vector<Ray> rays = trace({{0, 340, 20}, {1000, 340, 20}}, {680, {-90, -30}});
  EXPECT_NEAR(rays[0].time_s, 2, 1e-9);
  EXPECT_NEAR(rays[0].range_m, 40, 1e-6);
  EXPECT_NEAR(rays[1].range_m, 4 * (340 * std::cos(30 * degree) + 20), 1e-6);
}

/// The ray integrals by brute force, for a ray that goes down to the ground without turning.
std::optional<std::pair<double, double>> integrate_down(const Atmosphere& levels, std::size_t source,
                                                        double launch_deg) {
  const double cosine = std::cos(launch_deg * degree);
  const double p = cosine / (levels[source].sound_speed_m_s + levels[source].wind_m_s * cosine);
  constexpr int slices = 200;
  double range = 0;
  double time = 0;
  for (std::size_t layer = 0; layer < source; ++layer) {
    for (int slice = 0; slice < slices; ++slice) {
      const double part = (slice + 0.5) / slices;
      const double c = std::lerp(levels[layer].sound_speed_m_s, levels[layer + 1].sound_speed_m_s, part);
      const double u = std::lerp(levels[layer].wind_m_s, levels[layer + 1].wind_m_s, part);
      const double w = 1 - p * u;
      const double q2 = w * w / (c * c) - p * p;
      if (q2 < 5e-4 * p * p) return std::nullopt;  // Too near a turn for this rule.
      const double dk = (levels[layer + 1].height_m - levels[layer].height_m) / slices / std::sqrt(q2);
      range += (p + u * w / (c * c)) * dk;
      time += w / (c * c) * dk;
    }
  }
  return std::pair(range, time);
}

TEST(Tracer, StaysAccurateAcrossRandomKinks) {
  std::mt19937 random(7);
  const auto uniform = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  int compared = 0;
  for (int round = 0; round < 40; ++round) {
    Atmosphere levels{{0, 340, 0}};
    const double roughness = std::pow(10, uniform(-2, 0.4));
    for (int level = 0; level < 50; ++level) {
      levels.push_back({levels.back().height_m + std::pow(10, uniform(-1, 2.7)),
                        levels.back().sound_speed_m_s + roughness * uniform(-1, 1),
                        levels.back().wind_m_s + roughness * uniform(-1, 1)});
    }
    const Fan fan{levels[45].height_m, acoustic::parse_angles("-60:-1:60"), 2e7};
    const std::vector<Ray> rays = trace(levels, fan);
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const auto exact = integrate_down(levels, 45, fan.launch_deg[i]);
      if (!exact) continue;
      ++compared;
      EXPECT_NEAR(rays[i].range_m / exact->first, 1, relative_tolerance)
          << round << " at " << fan.launch_deg[i];
      EXPECT_NEAR(rays[i].time_s / exact->second, 1, relative_tolerance)
          << round << " at " << fan.launch_deg[i];
    }
  }
  EXPECT_GT(compared, 1500);
}

TEST(Tracer, LevelRaysEnd) {
  const Fan fan{100, {0, 1e-9, -1e-9, 1e-3}};
  for (const Ray& ray : trace({{0, 340, 0}, {200, 340, 0}}, fan)) EXPECT_EQ(ray.fate, Fate::max_range);
  for (const Ray& ray : trace({{0, 345, 0}, {100, 340, 0}, {200, 345, 0}}, fan)) {
    EXPECT_EQ(ray.fate, Fate::max_range);
    EXPECT_NEAR(ray.turn_height_m, 100, 0.1);
    EXPECT_LT(ray.steps, 10U);
  }
  for (const Ray& ray : trace({{0, 340, 0}, {100, 342, 0}, {200, 344, 0}}, fan))
    EXPECT_EQ(ray.fate, Fate::ground);
}

TEST(Tracer, StartsOnTheGroundAndAtTheTop) {
  const Atmosphere atmosphere{{0, 340, 0}, {200, 338, 0}};
  const std::vector<Ray> low = trace(atmosphere, {0, {-10, 0, 90}});
  EXPECT_EQ(low[0].fate, Fate::ground);
  EXPECT_EQ(low[0].range_m, 0);
  EXPECT_EQ(low[1].fate, Fate::top);
  EXPECT_EQ(low[2].fate, Fate::top);
  const std::vector<Ray> high = trace(atmosphere, {200, {-45, 10}});
  EXPECT_EQ(high[0].fate, Fate::ground);
  EXPECT_EQ(high[1].fate, Fate::top);
}

TEST(Tracer, AHitBeyondTheMaximumRangeDoesNotCount) {
  const std::vector<Ray> rays = trace({{0, 340, 0}, {200, 340, 0}}, {100, {-45, -40}, 110});
  EXPECT_EQ(rays[0].fate, Fate::ground);
  EXPECT_EQ(rays[1].fate, Fate::max_range);
}

TEST(Tracer, DuctedRaysShowAsAPeak) {
  configure({.devices = "host"});
  trace(acoustic::built_in_profile({}).atmosphere, {600, acoustic::parse_angles("-90:90:5000")});
  EXPECT_EQ(explain(Tracer::label)->shape, "peak");
}

}  // namespace
}  // namespace glinda::rays
