#include <algorithm>

#include "apps/acoustic/profile_reader.hpp"
#include "tests/acoustic/flyover_fixture.hpp"
#include "tests/support.hpp"

namespace glinda::flyover {
namespace {

TEST_F(Flyover, StillAirGivesSphericalSpreadingAndTheImageSource) {
  double worst_spreading = 0;
  double worst_band = 0;
  for (int round = 0; round < 60; ++round) {
    const double reach = round % 10 == 0 ? 0 : std::pow(10, uniform(1, 3.7));
    const Vector source = place(reach, 2000);
    const Vector receiver = round % 7 == 0 ? Vector{reach, 0, 0} : place(reach, 300);
    const Heard heard = heard_in(plain_job(still_air, source, {receiver}));
    const double direct = distance(source, receiver);
    const double image = distance(source, {receiver.x, receiver.y, -receiver.z});
    ASSERT_EQ(heard.eigenrays.size(), 2U) << round;
    EXPECT_NEAR(heard.time_s, direct / speed, 1e-6);
    for (const Eigenray& ray : heard.eigenrays) {
      worst_spreading =
          std::max(worst_spreading,
                   std::abs(ray.spreading_db - 20 * std::log10(ray.reflections == 0 ? direct : image)));
    }
    for (int band = 0; band < band_count; ++band) {
      const double per_hz = 2 * std::numbers::pi * std::max(image - direct, 1e-9) / speed;
      const double low = per_hz * exact_hz(band) * std::pow(10, -0.05);
      const double high = per_hz * exact_hz(band) * std::pow(10, 0.05);
      const double exact = 1 / (direct * direct) + 1 / (image * image) +
                           2 / (direct * image) * (std::sin(high) - std::sin(low)) / (high - low);
      worst_band = std::max(worst_band, std::abs(decibels(heard.bands.at(band) / 1e10 / exact)));
    }
  }
  RecordProperty("spreading_db", std::to_string(worst_spreading));
  RecordProperty("band_db", std::to_string(worst_band));
  EXPECT_LT(worst_spreading, 0.05);
  EXPECT_LT(worst_band, 0.05);
}

TEST_F(Flyover, ASourceAtTheReceiversHeightIsHeard) {
  const Heard heard = heard_in(plain_job(still_air, {0, 0, 1.2}, {{5000, 0, 1.2}}));
  EXPECT_NEAR(decibels(heard.bands[0]), 100 - 20 * std::log10(5000.0 / 2), 0.05);
}

TEST_F(Flyover, SourceAndReceiverMayChangePlacesInStillAir) {
  double worst = 0;
  for (const double top_speed : {speed, speed - 12}) {
    for (int round = 0; round < 20; ++round) {
      const Vector low = place(200, 50);
      const Vector high{uniform(-900, 900), uniform(-900, 900), uniform(100, 900)};
      const auto level = [&](Vector source, Vector receiver) {
        Job job = plain_job({{0, speed}, {3000, top_speed}}, source, {receiver});
        job.flow_resistivity = 200;
        job.absorption = true;
        return decibels(heard_in(job).a_weighted);
      };
      // A source's level is given in its own air, so the ratio of the densities is left over.
      const double densities = 40 * std::log10(std::lerp(speed, top_speed, high.z / 3000) /
                                               std::lerp(speed, top_speed, low.z / 3000));
      worst = std::max(worst, std::abs(level(high, low) - level(low, high) - densities));
    }
  }
  RecordProperty("db", std::to_string(worst));
  EXPECT_LT(worst, 0.05);
}

TEST_F(Flyover, EigenraysAreCirclesInAConstantGradient) {
  constexpr double gradient = 0.02;
  for (const double range : {100.0, 1000.0, 3000.0, 5000.0}) {
    const Eigenray ray =
        heard_in(plain_job({{0, speed}, {3000, speed + 3000 * gradient}}, {0, 0, 500}, {{0, range, 10}}))
            .eigenrays.at(0);
    // Heights above the level where the speed would be 0, on which the circles have their centres.
    const double from = speed / gradient + 500;
    const double to = speed / gradient + 10;
    const double centre = (range * range + to * to - from * from) / (2 * range);
    const double spread = std::acosh(1 + (range * range + 490 * 490) / (2 * from * to));
    EXPECT_NEAR(ray.elevation_deg, std::atan2(centre, from) / degree, 2e-3);
    EXPECT_NEAR(ray.time_s * gradient / spread, 1, 1e-5);
    EXPECT_NEAR(ray.spreading_db, decibels(std::pow(to * std::sinh(spread), 2) * to / from), 0.05);
  }
}

TEST_F(Flyover, AUniformWindCarriesTheSphere) {
  const Vector wind{12, -16};
  for (int round = 0; round < 20; ++round) {
    const Vector receiver = place(round == 0 ? 0 : 2000, 10);
    const Eigenray ray = heard_in(plain_job({{0, speed, wind.x, wind.y}, {3000, speed, wind.x, wind.y}},
                                            {0, 0, 600}, {receiver}))
                             .eigenrays.at(0);
    const Vector centre{wind.x * ray.time_s, wind.y * ray.time_s, 600};
    EXPECT_NEAR(distance(centre, receiver), speed * ray.time_s, 0.01);
    EXPECT_NEAR(ray.spreading_db, 20 * std::log10(speed * ray.time_s), 0.05);
    EXPECT_NEAR(std::remainder(
                    ray.azimuth_deg - std::atan2(receiver.x - centre.x, receiver.y - centre.y) / degree, 360),
                0, 0.02);
  }
}

/// Where a ray comes down to a height, by small steps of Hamilton's equations. The time is in z.
Vector land(const std::function<WeatherLevel(double, double)>& air, Vector at, double elevation_deg,
            double azimuth_deg, double height) {
  const auto frequency = [&](Vector x, Vector p) {
    const WeatherLevel level = air(x.x, x.z);
    return level.sound_speed_m_s * std::hypot(p.x, p.y, p.z) + level.east_m_s * p.x + level.north_m_s * p.y;
  };
  const double level = std::cos(elevation_deg * degree);
  Vector p{level * std::sin(azimuth_deg * degree), level * std::cos(azimuth_deg * degree),
           std::sin(elevation_deg * degree)};
  constexpr double dt = 2e-3;
  for (int tick = 0; tick < 50'000; ++tick) {
    const auto kick = [&] {
      p.x -= dt / 2 * (frequency({at.x + 0.5, 0, at.z}, p) - frequency({at.x - 0.5, 0, at.z}, p));
      p.z -= dt / 2 * (frequency({at.x, 0, at.z + 0.5}, p) - frequency({at.x, 0, at.z - 0.5}, p));
    };
    kick();
    const WeatherLevel here = air(at.x, at.z);
    const double scale = here.sound_speed_m_s / std::hypot(p.x, p.y, p.z);
    const double step = p.z < 0 ? std::min(dt, (height - at.z) / (scale * p.z)) : dt;
    at = {at.x + step * (scale * p.x + here.east_m_s), at.y + step * (scale * p.y + here.north_m_s),
          at.z + step * scale * p.z};
    if (step < dt) return {at.x, at.y, tick * dt + step};
    kick();
  }
  return {};
}

TEST_F(Flyover, EigenraysAndTheirTubesMatchPlainIntegration) {
  Weather calmer = windy_air;
  for (WeatherLevel& level : calmer)
    level = {level.height_m, level.sound_speed_m_s + 3, -level.east_m_s / 2, level.north_m_s / 2};
  const Vector source{0, 0, 500};
  for (int round = 0; round < 12; ++round) {
    const bool varies = round % 2 == 1;
    const Vector receiver{uniform(-1500, 1500), uniform(-1500, 1500), 4};
    Job job = plain_job(windy_air, source, {receiver});
    if (varies) job.sites = {{-2000, calmer}, {2000, windy_air}};
    const auto air = [&](double x, double z) {
      const double part = varies ? (x + 2000) / 4000 : 1;
      const WeatherLevel a = level_at(calmer, z);
      const WeatherLevel b = level_at(windy_air, z);
      return WeatherLevel{z, std::lerp(a.sound_speed_m_s, b.sound_speed_m_s, part),
                          std::lerp(a.east_m_s, b.east_m_s, part), std::lerp(a.north_m_s, b.north_m_s, part)};
    };
    const Eigenray ray = heard_in(job).eigenrays.at(0);
    EXPECT_LT(ray.miss_m, 0.05);
    const Vector end = land(air, source, ray.elevation_deg, ray.azimuth_deg, receiver.z);
    // A sky that varies does so in steps.
    EXPECT_LT(std::hypot(end.x - receiver.x, end.y - receiver.y),
              (varies ? 5e-3 : 5e-4) * distance(source, receiver))
        << round;
    EXPECT_NEAR(end.z / ray.time_s, 1, varies ? 5e-3 : 5e-4) << round;

    constexpr double nudge = 0.2;
    const auto moved = [&](double up, double right) {
      const Vector more =
          land(air, source, ray.elevation_deg + up / 2, ray.azimuth_deg + right / 2, receiver.z);
      const Vector less =
          land(air, source, ray.elevation_deg - up / 2, ray.azimuth_deg - right / 2, receiver.z);
      return Vector{more.x - less.x, more.y - less.y};
    };
    if (varies) continue;
    const Vector up = moved(nudge, 0);
    const Vector right = moved(0, nudge);
    const WeatherLevel from = air(0, source.z);
    const WeatherLevel to = air(0, receiver.z);
    const auto tailwind = [&](const WeatherLevel& at) {
      return at.east_m_s * std::sin(ray.azimuth_deg * degree) +
             at.north_m_s * std::cos(ray.azimuth_deg * degree);
    };
    const double cos = std::cos(ray.elevation_deg * degree);
    const double p = cos / (from.sound_speed_m_s + tailwind(from) * cos);
    const double shift = (1 - p * tailwind(to)) / (1 - p * tailwind(from));
    const double sin_landing = std::sqrt(1 - std::pow(p * to.sound_speed_m_s / (1 - p * tailwind(to)), 2));
    // Wave action flows along the tube, from a source that moves with its air.
    const double gain = cos * std::pow(nudge * degree, 2) /
                        (std::abs(up.x * right.y - up.y * right.x) * sin_landing) * shift /
                        (1 - p * tailwind(from)) * from.sound_speed_m_s / to.sound_speed_m_s;
    EXPECT_NEAR(ray.spreading_db, -decibels(gain), 0.05) << round;
  }
}

TEST_F(Flyover, WallsBetweenEqualSitesChangeNothing) {
  for (int round = 0; round < 8; ++round) {
    Job job = plain_job(windy_air, {0, 0, 20}, {{uniform(1000, 4000), uniform(1000, 3000), 1.2}});
    const Heard stratified = heard_in(job);
    job.sites = {{-500, windy_air}, {3000, windy_air}};
    const Heard walled = heard_in(job);
    EXPECT_GT(stratified.arrivals, 2);
    EXPECT_EQ(walled.arrivals, stratified.arrivals);
    EXPECT_NEAR(walled.time_s, stratified.time_s, 1e-4);
    EXPECT_NEAR(decibels(walled.a_weighted), decibels(stratified.a_weighted), 0.3);
  }
}

TEST_F(Flyover, FindsTheLimitingRaysOfTheReferenceProfiles) {
  for (const auto& [name, range_m, limit_deg] :
       {std::tuple{"day_still", 12000.0, -6.168263}, {"night_upwind", 4000.0, -9.377765}}) {
    const auto file = test::data_file("rays/" + std::string(name) + "_profile.csv");
    if (!exists(file)) GTEST_SKIP() << "no reference data";
    const Heard heard =
        heard_in(plain_job(acoustic::read_sounding(file).weather, {0, 0, 500}, {{range_m, 0, 1.2}}));
    ASSERT_TRUE(heard.shadow);
    RecordProperty(name, std::to_string(heard.shadow->launch_deg));
    EXPECT_NEAR(heard.shadow->launch_deg, limit_deg, 0.001);
  }
}

TEST_F(Flyover, MatchesTheReferenceRaysOverHundredsOfKilometres) {
  const auto file = test::data_file("rays/g2s_east_rays.csv");
  if (!exists(file)) GTEST_SKIP() << "no reference data";
  const Weather weather = acoustic::read_sounding(test::data_file("rays/g2s_east_profile.csv")).weather;
  test::Results table(file, "fate");
  for (const std::size_t row : {2, 4, 7, 9}) {
    const std::vector<Eigenray> found =
        heard_in(plain_job(weather, {0, 0, 2}, {{*table.value(row, "range_m"), 0, 0}})).eigenrays;
    const Eigenray ray = std::ranges::min(found, {}, [&](const Eigenray& one) {
      return std::abs(one.elevation_deg - *table.value(row, "launch_deg"));
    });
    EXPECT_NEAR(ray.elevation_deg, *table.value(row, "launch_deg"), 0.03);
    EXPECT_NEAR(ray.time_s / *table.value(row, "time_s"), 1, 5e-4);
  }
}

}  // namespace
}  // namespace glinda::flyover
