// The ray tracer beside the same step function under every hand-picked schedule.

#include <fmt/format.h>

#include <filesystem>

#include "apps/acoustic/angles.hpp"
#include "apps/acoustic/profile_reader.hpp"
#include "benchmarks/peers.hpp"
#include "kernels/rays/ray_stepper.hpp"
#include "kernels/rays/tracer.hpp"

namespace glinda::bench {
namespace {

struct Case {
  std::string name;
  /// In the shared data folder; empty for the built-in atmosphere.
  std::string file;
  std::optional<double> azimuth_deg;
  double source_height_m;
  std::string angles;
  /// The long rays lie to one side of the fan's middle. Only such fans count toward the figures: two threads
  /// share a centred peak evenly by luck, and a fan without a duct has no peak.
  bool counts;
};

const std::vector<Case> cases{
    {"built-in-downward", "", {}, 600, "-90:0:20000", true},
    {"built-in-wide", "", {}, 800, "-90:30:8000", true},
    {"night-upwind", "rays/night_upwind_profile.csv", {}, 500, "-90:0:4000", true},
    {"sounding-1999", "atmospheres/wyoming_OUN_1999-05-04_00Z.csv", 90, 300, "-80:20:6000", true},
    {"built-in-centred", "", {}, 600, "-60:60:10000", false},
    {"day-still-no-duct", "rays/day_still_profile.csv", {}, 500, "-90:0:200000", false},
};

struct Ratios {
  std::vector<double> vs_baseline;
  std::vector<double> vs_best_scalar;
  std::vector<double> first_vs_tuned;
  std::vector<double> rays_per_second;
};

/// Returns the line to print for the case.
std::string measure(Suite& suite, const Case& one, Ratios& ratios) {
  const std::filesystem::path file = std::filesystem::path(GLINDA_DATA_DIR) / one.file;
  if (!one.file.empty() && !std::filesystem::exists(file))
    return fmt::format("{:<20} skipped: no data\n", one.name);
  const rays::Medium medium(
      (one.file.empty() ? acoustic::built_in_profile({}) : acoustic::read_profile(file, one.azimuth_deg))
          .atmosphere);
  const rays::Fan fan{one.source_height_m, acoustic::parse_angles(one.angles)};
  const auto n = static_cast<Index>(fan.launch_deg.size());
  rays::Tracer tracer(medium, fan);
  const StepToEnd<rays::RayStepper> body{rays::make_stepper(medium, fan, rays::Rays("rays", n))};

  Environment::forget();
  add_peers(
      suite, one.name, n, [at = &body]() -> const auto& { return *at; });
  suite.add(
      one.name, "glinda", [&] { tracer.trace(); }, 10);
  suite.run();
  suite.add_self_timed(one.name, "first-run", [&] {
    Environment::forget();
    return seconds_of([&] { tracer.trace(); });
  });
  suite.run();

  const double tuned = suite.seconds(one.name, "glinda");
  const double vs_baseline = suite.seconds(one.name, "kokkos") / tuned;
  const double vs_best_scalar = suite.best_seconds(one.name, peer_names) / tuned;
  const double rays_per_second = static_cast<double>(n) / tuned;
  ratios.first_vs_tuned.push_back(tuned / suite.seconds(one.name, "first-run"));
  if (one.counts) {
    ratios.vs_baseline.push_back(vs_baseline);
    ratios.vs_best_scalar.push_back(vs_best_scalar);
    ratios.rays_per_second.push_back(rays_per_second);
  }
  double steps = 0;
  for (const rays::Ray& ray : tracer.rays()) steps += ray.steps;
  return fmt::format("{:<20}{:>10.0f}{:>12.0f}{:>13.2f}{:>16.2f}{}\n", one.name,
                     steps / static_cast<double>(n), rays_per_second, vs_baseline, vs_best_scalar,
                     one.counts ? "" : "  (no off-centre peak; not in the figures)");
}

}  // namespace
}  // namespace glinda::bench

int main(int argc, char** argv) {
  using namespace glinda::bench;
  const Environment environment;
  Suite suite(argc, argv, 7);
  Ratios ratios;
  std::string lines;
  for (const Case& one : cases) lines += measure(suite, one, ratios);
  suite.print_table();
  fmt::print("\n{:<20}{:>10}{:>12}{:>13}{:>16}\n{}\n", "fan", "steps/ray", "rays/s", "vs baseline",
             "vs best scalar", lines);
  print_figure("rays_vs_baseline", geometric_mean(ratios.vs_baseline));
  print_figure("rays_vs_best_scalar", geometric_mean(ratios.vs_best_scalar));
  print_figure("rays_first_run_vs_tuned", worst(ratios.first_vs_tuned));
  print_figure("rays_per_second", geometric_mean(ratios.rays_per_second));
}
