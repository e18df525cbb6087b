// glinda-measure FILE: times reference loops on each device, and writes the machine's description to FILE.

#include <fmt/format.h>
#include <fmt/os.h>

#include <algorithm>
#include <glinda/glinda.hpp>
#include <iostream>
#include <sstream>

#include "apps/common/kokkos_session.hpp"

namespace {

using Host = Kokkos::DefaultHostExecutionSpace;
using Values = Kokkos::View<double*, Kokkos::HostSpace>;

/// Only element 0 touches memory, so the View's size sets what is copied and nothing else.
struct Reference {
  glinda::Writes<Values> values;
  int rounds;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    auto x = static_cast<double>(i);
    for (int round = 0; round < rounds; ++round) x = x * 0.999 + 0.5;
    if (i == 0 || x < 0) values(0) = x;
  }
};

struct Job {
  std::int64_t elements = 1;
  int rounds = 1;
  std::size_t doubles = 1;
};

/// The fastest of several calls.
glinda::Explanation run(glinda::Settings settings, const std::string& variant, const Job& job,
                        int calls = 7) {
  settings.variant = variant + ",block-128";
  glinda::configure(settings);
  const Reference body{glinda::writes(Values("values", job.doubles)), job.rounds};
  const Kokkos::RangePolicy<Host, Kokkos::IndexType<std::int64_t>> range(0, job.elements);
  glinda::Explanation best;
  for (int call = 0; call < calls; ++call) {
    glinda::parallel_for("reference", glinda::partition(range).anywhere(), body);
    const glinda::Explanation last = *glinda::explain("reference");
    if (call == 0 || last.last_seconds < best.last_seconds) best = last;
  }
  return best;
}

bool is_usable(const std::string& device) try {
  run({.devices = device}, "device", {}, 1);
  return true;
} catch (const glinda::Error&) {
  return false;
}

/// The accelerators among `devices`, each as a setting of its own.
std::vector<std::string> each_accelerator(std::string devices) {
  // A first call refuses a wrong setting, and names the GPU that is used by default.
  const std::string used = run({.devices = devices}, "device", {}, 1).last_accelerator;
  if (devices.empty() || used.empty()) return std::vector<std::string>(used.empty() ? 0 : 1, used);
  std::vector<std::string> names;
  std::ranges::replace(devices, ',', ' ');
  std::istringstream words(devices);
  for (std::string name; words >> name;) {
    if (name != "host" && name != "cuda:all") names.push_back(name);
    for (int gpu = 0; name == "cuda:all" && is_usable(fmt::format("cuda:{}", gpu)); ++gpu)
      names.push_back(fmt::format("cuda:{}", gpu));
  }
  return names;
}

std::string describe_accelerator(const std::string& name) {
  const glinda::Settings settings{.devices = "host," + name};
  const glinda::Explanation launch = run(settings, "device", {}, 50);
  const auto on_device = [&](const Job& job) {
    return std::max(run(settings, "device", job).last_seconds - launch.last_seconds, 1e-7);
  };
  const auto on_one_core = [&](const Job& job) { return run(settings, "one-thread", job).last_seconds; };
  const Job one_long{1, 500'000};
  const Job copying{1, 1, std::size_t{4} << 20U};
  const Job some{4096, 1000};
  // Enough elements to fill the device, and to keep it busy for some milliseconds.
  Job many = some;
  while (on_device(many) < 0.01 && many.elements < 1 << 28) many.elements *= 4;
  const double work =
      on_one_core(some) * static_cast<double>(many.elements) / static_cast<double>(some.elements);
  const double alone = run(settings, "balanced", many, 1).work_seconds;
  const double beside = run(settings, "split", many, 1).work_seconds;
  return fmt::format(
      R"({{"name": "{}", "launch_seconds": {}, "throughput": {}, "latency": {}, "bytes_per_second": {}, "host_slowdown": {}}})",
      launch.last_accelerator, launch.last_seconds, work / on_device(many),
      on_device(one_long) / on_one_core(one_long),
      2 * sizeof(double) * static_cast<double>(copying.doubles) / on_device(copying),
      std::clamp(beside / alone, 1.0, 100.0));
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("this program is run by 'glinda-tune devices'");
  const glinda::apps::KokkosSession kokkos;
  const int threads = Host().concurrency();
  std::vector<std::string> accelerators = each_accelerator(glinda::Settings::from_environment().devices);
  for (std::string& accelerator : accelerators) accelerator = describe_accelerator(accelerator);
  const std::string list = fmt::format("{}", fmt::join(accelerators, ", "));
  fmt::output_file(argv[1]).print(R"({{"threads": {}, "launch_seconds": {}, "accelerator": {}}})", threads,
                                  run({.devices = "host"}, "blocks", {threads}, 200).last_seconds,
                                  accelerators.size() > 1 ? "[" + list + "]"
                                  : list.empty()          ? "null"
                                                          : list);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
