// glinda-acoustic flyover as a whole process, beside the same job in plain Kokkos loops; and its rays on one
// core.

#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <numbers>

#include "apps/acoustic/flight_readers.hpp"
#include "apps/common/kokkos_session.hpp"
#include "benchmarks/suite.hpp"
#include "glinda/settings.hpp"
#include "kernels/flyover/engine.hpp"
#include "kernels/flyover/hearing.hpp"

namespace glinda::bench {
namespace {

namespace fs = std::filesystem;

const fs::path atmospheres = fs::path(GLINDA_DATA_DIR) / "atmospheres";

struct Size {
  std::string name;
  std::string options;
  double rays = 0;
  double megabytes = 0;
};

/// Runs the program in `folder`, which also holds its tuning database.
void run_program(const fs::path& folder, const std::string& options, Size& size) {
  const fs::path sounding = atmospheres / "wyoming_OUN_2023-05-22_12Z.csv";
  std::string command = fmt::format(
      "cd '{}' && GLINDA_DB=db exec '{}' flyover --no-pictures {} {} >/dev/null 2>log", folder.string(),
      GLINDA_ACOUSTIC, exists(sounding) ? fmt::format("--profile '{}'", sounding.string()) : "", options);
  std::string shell = "sh";
  std::string flag = "-c";
  const std::array<char*, 4> arguments{shell.data(), flag.data(), command.data(), nullptr};
  pid_t child = 0;
  int status = -1;
  rusage usage{};
  if (posix_spawnp(&child, "sh", nullptr, nullptr, arguments.data(), environ) == 0)
    wait4(child, &status, 0, &usage);
  if (status != 0) throw std::runtime_error("failed: " + command);
  size.megabytes = static_cast<double>(usage.ru_maxrss) / 1024;
  std::ifstream log(folder / "log");
  for (std::string word; log >> word && word != "traced:";) {
  }
  log >> size.rays;
}

/// Traces fans within 20 degrees of east, and finds the levels every kilometre along them.
class LongFans {
 public:
  LongFans(const flyover::Weather& weather, double source_m, double receiver_m, int kilometres)
      : job_{.sites = {{0, weather}}, .spectrum = acoustic::built_in_spectrum()},
        sky_(job_.sites, receiver_m, weather.back().height_m),
        hearing_(job_),
        emission_{0, {0, 0, source_m}},
        heard_(kilometres) {
    for (int kilometre = 1; kilometre <= kilometres; ++kilometre) distances_.push_back(1000.0 * kilometre);
    engine_.load(sky_);
  }

  void run() {
    for (std::size_t i = 0; i < spokes_.size(); ++i) {
      const double angle = (static_cast<double>(i) - 20) * std::numbers::pi / 180;
      spokes_[i].begin(sky_, {sky_.origin_at(emission_.position),
                              {std::cos(angle), std::sin(angle)},
                              0,
                              distances_.back(),
                              0.005,
                              job_.reflections});
    }
    engine_.trace(spokes_);
    for (const flyover::Spoke& spoke : spokes_) hearing_.hear(spoke, emission_, distances_, heard_);
  }

  /// Only those that come to the receivers' height 100 km away or more, though all take time.
  double long_rays() const {
    double count = 0;
    for (const flyover::Spoke& spoke : spokes_) {
      for (const flyover::Spoke::Ray& ray : spoke.rays()) {
        if (ray.crossing_count > 0 && spoke.crossing(ray, ray.crossing_count - 1).along_m >= 1e5) ++count;
      }
    }
    return count;
  }

 private:
  flyover::Job job_;
  flyover::Sky sky_;
  flyover::Hearing hearing_;
  flyover::Emission emission_;
  flyover::Engine engine_{false};
  std::vector<flyover::Spoke> spokes_{41};
  std::vector<double> distances_;
  std::vector<flyover::Heard> heard_;
};

/// Munk's sound channel, 5 km deep with its axis at 1.3 km, in heights above the sea floor.
flyover::Weather munk_channel() {
  flyover::Weather water;
  for (int height = 0; height <= 5000; height += 50) {
    const double depth = 2 * (5000.0 - height - 1300) / 1300;
    water.push_back({1.0 * height, 1500 * (1 + 0.00737 * (depth - 1 + std::exp(-depth)))});
  }
  return water;
}

double long_rays_per_second(Suite& suite, const std::string& name, LongFans&& fans) {
  suite.add(name, "one-core", [&fans] { fans.run(); });
  suite.run();
  return fans.long_rays() / suite.seconds(name, "one-core");
}

void measure(Suite& suite, const fs::path& folder) {
  std::ofstream(folder / "microphones.csv")
      << "name,x_m,y_m\nflyover,6500,0\nleft,2000,450\nright,2000,-450\n";
  std::vector<Size> sizes{
      {"small", "--receivers microphones.csv"}, {"usual", ""}, {"large", "--time-step 0.085 --bearings 144"}};
  for (Size& size : sizes) {
    for (const std::string contender : {"baseline", "glinda"}) {
      const std::string options = size.options + (contender == "baseline" ? " --baseline" : "");
      suite.add_self_timed(size.name, contender,
                           [&, options] { return seconds_of([&] { run_program(folder, options, size); }); });
    }
    suite.run();
  }

  const apps::KokkosSession kokkos;
  configure({.devices = "host", .variant = "one-thread"});
  const fs::path g2s = atmospheres / "G2S_example.met";
  const double g2s_rate =
      exists(g2s) ? long_rays_per_second(suite, "g2s", {acoustic::read_sounding(g2s).weather, 2, 0, 300})
                  : NAN;
  const double munk_rate = long_rays_per_second(suite, "munk", {munk_channel(), 4000, 4200, 100});

  suite.print_table();
  fmt::print("\n{:<10}{:>12}{:>12}{:>10}{:>14}\n", "job", "rays", "ns/ray", "peak MB", "vs baseline");
  const auto speed_up = [&](const Size& size) {
    return suite.seconds(size.name, "baseline") / suite.seconds(size.name, "glinda");
  };
  const auto ns_per_ray = [&](const Size& size) {
    return 1e9 * suite.seconds(size.name, "glinda") / size.rays;
  };
  for (const Size& size : sizes) {
    fmt::print("{:<10}{:>12.0f}{:>12.0f}{:>10.0f}{:>14.2f}\n", size.name, size.rays, ns_per_ray(size),
               size.megabytes, speed_up(size));
  }
  fmt::print("\n");
  print_figure("flyover_vs_baseline", worst({speed_up(sizes[1]), speed_up(sizes[2])}));
  print_figure("flyover_small_vs_baseline", speed_up(sizes[0]));
  print_figure("flyover_large_vs_usual_per_ray", ns_per_ray(sizes[2]) / ns_per_ray(sizes[1]));
  if (exists(g2s)) print_figure("flyover_g2s_rays_per_second", g2s_rate);
  print_figure("flyover_munk_rays_per_second", munk_rate);
}

}  // namespace
}  // namespace glinda::bench

int main(int argc, char** argv) {
  glinda::bench::Suite suite(argc, argv, 3);
  std::string folder = (std::filesystem::temp_directory_path() / "glinda-flyover-XXXXXX").string();
  int status = 0;
  try {
    if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot make " + folder);
    glinda::bench::measure(suite, folder);
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    status = 1;
  }
  std::filesystem::remove_all(folder);
  return status;
}
