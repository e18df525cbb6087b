#include <algorithm>

#include "apps/acoustic/flight_readers.hpp"
#include "tests/acoustic/flyover_fixture.hpp"

namespace glinda::flyover {
namespace {

TEST_F(Flyover, TheLevelFallsWithoutAJumpIntoTheShadowAndDownToItsFloor) {
  std::vector<Vector> line;
  for (int metres = 500; metres <= 6000; metres += 5) line.push_back({1.0 * metres, 0, 1.5});
  Job job = plain_job({{0, speed}, {1000, speed - 20}}, {0, 0, 60}, line);
  job.list_eigenrays = false;
  const Result result = simulate(job);
  const auto level = [&](std::size_t i) { return decibels(result.histories[i][0].bands[5]); };
  for (std::size_t i = 1; i < line.size(); ++i) EXPECT_NEAR(level(i), level(i - 1), 0.6) << line[i].x;
  EXPECT_FALSE(result.histories.front()[0].shadow);
  constexpr double radius = speed / 0.02;
  EXPECT_NEAR(result.histories.back()[0].shadow.value().distance_m,
              std::sqrt(2 * radius * 60) + std::sqrt(2 * radius * 1.5), 15);
  EXPECT_NEAR(level(line.size() - 1), 100 - 20 * std::log10(6000) - 30, 0.01);
}

TEST_F(Flyover, AnApproachingSourceIsHeardHigher) {
  Job job = plain_job(still_air, {-3000, 0, 10}, {{0, 0, 0}});
  job.spectrum = {};
  job.spectrum[10] = 1e10;
  job.emissions[0].velocity.x = speed * (1 - std::pow(10, -0.1));
  EXPECT_NEAR(decibels(heard_in(job).bands[11]), 100 - 20 * std::log10(3000.0 / 2), 0.01);
}

TEST_F(Flyover, AbsorptionFollowsTheAirAlongTheRay) {
  Job job = plain_job(
      {{0, speed, 0, 0, 90}, {200, speed, 0, 0, 80}, {210, speed, 0, 0, 15}, {900, speed, 0, 0, 30}},
      {0, 0, 600}, {{800, 0, 0}});
  const Heard clear = heard_in(job);
  job.absorption = true;
  const Heard absorbed = heard_in(job);
  for (const int band : {4, 13, 19}) {
    double loss = 0;
    for (int metre = 0; metre < 600; ++metre) {
      loss += AirAbsorption(kelvin_at(speed), level_at(job.sites[0].weather, metre + 0.5).humidity_pct,
                            standard_pressure_kpa)
                  .db_per_m(exact_hz(band)) *
              1000 / 600;
    }
    EXPECT_NEAR(decibels(clear.bands.at(band) / absorbed.bands.at(band)) / loss, 1, 0.005);
  }
}

/// A level pass over a grid, each of whose points is a receiver too.
Job pass_over_grid(const Weather& weather, int positions) {
  Job job{.sites = {{0, weather}},
          .spectrum = acoustic::built_in_spectrum(),
          .grid = Grid{{-900, 1500, 5}, {-1000, 1000, 5}, 1.2}};
  for (int i = 0; i < positions; ++i)
    job.emissions.push_back({1.0 * i, {80.0 * i - 400, 0, 300}, {80, 0, 0}});
  for (std::int64_t point = 0; point < job.grid->size(); ++point)
    job.receivers.push_back({"", {job.grid->x.at(point % 5), job.grid->y.at(point / 5), 1.2}});
  return job;
}

TEST_F(Flyover, TheGridAgreesWithReceiversAtItsPoints) {
  const Result result = simulate(pass_over_grid(windy_air, 12));
  double worst = 0;
  for (std::size_t point = 0; point < result.footprint.size(); ++point) {
    for (const auto energy : {&Exposure::peak, &Exposure::integral}) {
      worst = std::max(worst,
                       std::abs(decibels(result.footprint[point].*energy / result.exposures[point].*energy)));
    }
  }
  RecordProperty("db", std::to_string(worst));
  EXPECT_LT(worst, 0.25);
}

TEST_F(Flyover, TheExposureOfAStraightPassIsItsIntegral) {
  Job job = plain_job(still_air, {}, {{0, 0, 0}});
  job.emissions.clear();
  job.list_eigenrays = false;
  for (int i = -200; i <= 200; ++i) job.emissions.push_back({1.0 * i, {10.0 * i, 0, 100}});
  const Result result = simulate(job);
  EXPECT_NEAR(result.exposures[0].integral / result.histories[0][200].a_weighted, 2 * 10 * std::atan(20),
              0.01);
}

TEST_F(Flyover, TheSlowLevelRisesWithATimeConstantOfOneSecond) {
  Job job = plain_job(still_air, {0, 0, 100}, {{0, 0, 0}});
  job.emissions[0].gain_db = -60;
  for (const double time_s : {1e-6, 0.1, 0.5, 1.0}) job.emissions.push_back({time_s, {0, 0, 100}});
  const Result result = simulate(job);
  EXPECT_NEAR(result.exposures[0].peak / result.histories[0][1].a_weighted, 1 - std::exp(-1), 1e-4);
  EXPECT_NEAR(result.exposures[0].peak_time_s, 1 + 100 / speed, 1e-6);
}

TEST_F(Flyover, RoughAirGivesFiniteLevelsWithinBounds) {
  const auto rough_air = [&] {
    Weather air{{0, speed}};
    while (air.back().height_m < 1000) {
      const WeatherLevel last = air.back();
      air.push_back({last.height_m + std::pow(10, uniform(-0.5, 2.5)), last.sound_speed_m_s + uniform(-1, 1),
                     last.east_m_s + uniform(-2, 2), last.north_m_s + uniform(-2, 2)});
    }
    return air;
  };
  for (int round = 0; round < 60; ++round) {
    Vector source = place(1000, 900);
    const double height = round % 3 == 0 ? 0 : place(0, 100).z;
    if (round % 5 == 0) source.z = height;
    std::vector<Vector> receivers(10);
    for (Vector& receiver : receivers) receiver = {uniform(-5000, 5000), uniform(-5000, 5000), height};
    Job job = plain_job(rough_air(), source, receivers);
    if (round % 4 == 0) job.sites.push_back({uniform(100, 3000), rough_air()});
    job.flow_resistivity = 200;
    job.list_eigenrays = false;
    const Result result = simulate(job);
    for (std::size_t i = 0; i < receivers.size(); ++i) {
      const Heard& heard = result.histories[i][0];
      const double range = distance(source, receivers[i]);
      EXPECT_NEAR(heard.time_s * speed / range, 1, 0.15) << round;
      for (const float energy : heard.bands)
        EXPECT_NEAR(decibels(energy / 1e10 * range * range), 0, 30.01) << round;
    }
  }
}

TEST_F(Flyover, HostVariantsAgreeToTheBit) {
  Job job = pass_over_grid(windy_air, 2);
  job.sites.push_back({1000, still_air});
  job.bearings = 8;
  job.receivers.resize(3);
  job.baseline = true;
  const Result baseline = simulate(job);
  job.baseline = false;
  const auto same = [](const Exposure& a, const Exposure& b) {
    return a.peak == b.peak && a.integral == b.integral && a.peak_time_s == b.peak_time_s;
  };
  for (const test::Way& way : test::ways) {
    if (way.settings.devices.empty()) continue;
    configure(way.settings);
    const Result result = simulate(job);
    EXPECT_TRUE(std::ranges::equal(result.footprint, baseline.footprint, same)) << way.name;
    EXPECT_TRUE(std::ranges::equal(result.exposures, baseline.exposures, same)) << way.name;
    if (way.settings.split) {
      EXPECT_TRUE(result.devices.ends_with("emulated")) << result.devices;
    }
  }
  configure({});
}

}  // namespace
}  // namespace glinda::flyover
