#include "apps/acoustic/trace_command.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iostream>

#include "apps/acoustic/angles.hpp"
#include "apps/acoustic/fan_picture.hpp"
#include "apps/acoustic/profile_reader.hpp"
#include "apps/acoustic/ray_csv.hpp"
#include "apps/common/kokkos_session.hpp"
#include "apps/common/output.hpp"
#include "apps/common/stopwatch.hpp"
#include "glinda/explain.hpp"
#include "kernels/rays/tracer.hpp"

namespace glinda::acoustic {
namespace {

/// Half the Earth's circumference. The ground is taken to be flat, so results mean little well before that.
constexpr double range_limit_m = 2e7;

void check(const TraceOptions& options) {
  if (!(options.max_range_m > 0 && options.max_range_m <= range_limit_m)) {
    throw std::runtime_error(fmt::format("--max-range is {}, but must be above 0 and at most {:.0f} m",
                                         options.max_range_m, range_limit_m));
  }
  if (!std::isfinite(options.azimuth_deg.value_or(0)))
    throw std::runtime_error("--azimuth is not a finite number");
  if (!options.picture.empty() && options.picture.extension() != ".svg") {
    throw std::runtime_error("--picture writes SVG, so its name must end in .svg");
  }
  if (!options.picture.empty() && options.picture == options.output)
    throw std::runtime_error("--picture and --output name the same file");
  apps::check_output(options.output, options.profile);
  apps::check_output(options.picture, options.profile);
}

rays::Medium make_medium(const Profile& profile, const std::filesystem::path& file) {
  try {
    return rays::Medium(profile.atmosphere);
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(fmt::format("{}: {}", file.string(), error.what()));
  }
}

double seconds_of(rays::Tracer& tracer, void (rays::Tracer::*run)()) {
  const apps::Stopwatch stopwatch;
  (tracer.*run)();
  return stopwatch.seconds();
}

void report(const TraceOptions& options, const Profile& profile, rays::Tracer& tracer, double seconds) {
  for (const std::string& note : profile.notes) fmt::print(stderr, "note:     {}\n", note);
  const auto count = static_cast<double>(tracer.rays().size());
  double steps = 0;
  for (const rays::Ray& ray : tracer.rays()) steps += ray.steps;
  fmt::print(stderr, "traced:   {} rays in {:.3g} s, {:.0f} rays/s, {:.0f} steps a ray\n", count, seconds,
             count / seconds, steps / count);
  if (const auto explanation = explain(rays::Tracer::label)) {
    std::cerr << *explanation;
  } else {
    fmt::print(stderr, "devices:  host, in a plain Kokkos::parallel_for\n");
  }
  if (options.compare) {
    const double baseline = seconds_of(tracer, &rays::Tracer::trace_baseline);
    fmt::print(stderr, "speed-up: {:.1f} times the baseline, which took {:.3g} s\n", baseline / seconds,
               baseline);
  }
}

}  // namespace

void trace(const TraceOptions& options) {
  check(options);
  const rays::Fan fan{options.source_height_m, parse_angles(options.angles), options.max_range_m};
  const Profile profile = options.profile.empty()
                              ? built_in_profile(options.azimuth_deg)
                              : read_profile(options.profile, options.azimuth_deg, options.columns);
  const rays::Medium medium = make_medium(profile, options.profile);

  const apps::KokkosSession kokkos;
  rays::Tracer tracer(medium, fan);
  const double seconds =
      seconds_of(tracer, options.baseline ? &rays::Tracer::trace_baseline : &rays::Tracer::trace);
  if (!options.picture.empty()) apps::write_output(options.picture, fan_picture(tracer, fan, medium.top_m()));
  apps::write_output(options.output, ray_csv(fan.launch_deg, tracer.rays()));
  report(options, profile, tracer, seconds);
}

}  // namespace glinda::acoustic
