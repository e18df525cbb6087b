#include "apps/acoustic/flyover_command.hpp"

#include <fmt/format.h>

#include "apps/acoustic/flyover_csv.hpp"
#include "apps/acoustic/flyover_job.hpp"
#include "apps/acoustic/flyover_pictures.hpp"
#include "apps/acoustic/flyover_ranks.hpp"
#include "apps/acoustic/table.hpp"
#include "apps/common/kokkos_session.hpp"
#include "apps/common/output.hpp"
#include "apps/common/stopwatch.hpp"
#include "kernels/flyover/flyover.hpp"

namespace glinda::acoustic {
namespace {

struct OutputFile {
  std::string name;
  std::function<std::string(const flyover::Result&)> make;
};

std::vector<OutputFile> files_for(const FlyoverOptions& options, const flyover::Job& job) {
  using flyover::Result;
  std::vector<OutputFile> files;
  const auto add = [&](bool wanted, const char* name,
                       std::string (*make)(const flyover::Job&, const Result&)) {
    if (wanted) files.push_back({name, [&job, make](const Result& result) { return make(job, result); }});
  };
  const bool listed = !job.receivers.empty();
  add(listed, "levels.csv", levels_csv);
  if (listed)
    files.push_back(
        {"history.csv", [&](const Result& result) { return history_csv(job, result, options.bands); }});
  add(options.eigenrays, "eigenrays.csv", eigenrays_csv);
  add(job.grid.has_value(), "footprint.csv", footprint_csv);
  add(listed && !options.no_pictures, "history.svg", history_picture);
  add(job.grid && !options.no_pictures, "footprint.svg", footprint_picture);
  add(!options.no_pictures, "rays.svg", rays_picture);
  return files;
}

void check_folder(const FlyoverOptions& options, const std::vector<OutputFile>& files) {
  namespace fs = std::filesystem;
  if (options.output.empty()) throw std::runtime_error("--output needs a folder's name");
  if (!fs::exists(options.output)) return apps::check_output((options.output / "").parent_path(), {});
  if (!fs::is_directory(options.output))
    throw std::runtime_error("--output must be a folder, but " + options.output.string() + " is a file");
  std::vector<fs::path> inputs = options.profiles;
  inputs.insert(inputs.end(), {options.trajectory, options.spectrum, options.receivers});
  for (const OutputFile& file : files) {
    for (const fs::path& input : inputs) apps::check_output(options.output / file.name, input);
  }
}

/// Says how far a long run has come: after two seconds, and then ever less often.
class Progress : public apps::Stopwatch {
 public:
  void operator()(double done) {
    const double spent = seconds();
    if (spent < next_s_ || done >= 1) return;
    next_s_ = spent + std::clamp(spent / 4, 2.0, 30.0);
    fmt::print(stderr, "progress: {:.0f} %, about {:.0f} s left\n", 100 * done, spent * (1 - done) / done);
  }

 private:
  double next_s_ = 2;
};

void print_levels(const flyover::Job& job, const flyover::Result& result) {
  constexpr std::size_t most_rows = 20;
  if (!job.receivers.empty())
    fmt::print("{:<24}{:>12}{:>12}{:>12}\n", "receiver", "LAmax (dB)", "SEL (dB)", "at (s)");
  for (std::size_t i = 0; i < std::min(job.receivers.size(), most_rows); ++i) {
    const flyover::Exposure& sum = result.exposures[i];
    fmt::print("{:<24}{:>12.1f}{:>12.1f}{:>12.1f}\n", excerpt(job.receivers[i].name), level_of(sum.peak),
               level_of(sum.integral), sum.peak_time_s);
  }
  if (job.receivers.size() > most_rows)
    fmt::print("and {} more in levels.csv\n", job.receivers.size() - most_rows);
}

/// Only the process that is to write has its folder checked, and says what it has noted.
flyover::Job read_job(const FlyoverOptions& options, bool writes) {
  Notes notes;
  flyover::Job job = make_job(options, notes);
  if (!writes) return job;
  check_folder(options, files_for(options, job));
  for (const std::string& note : notes) fmt::print(stderr, "note:     {}\n", note);
  return job;
}

void run_job(const FlyoverOptions& options, const flyover::Job& job, flyover::Crew& crew) {
  Progress progress;
  const flyover::Result result = flyover::simulate(job, crew, [&](double done) {
    if (crew.is_first()) progress(done);
  });
  if (!crew.is_first()) return;
  fmt::print(stderr, "traced:   {} rays from {} source positions in {:.3g} s\ndevices:  {}\n", result.rays,
             job.emissions.size(), progress.seconds(), result.devices);

  const std::vector<OutputFile> files = files_for(options, job);
  std::vector<std::string> names;
  std::vector<std::string> contents;
  for (const OutputFile& file : files) {
    names.push_back(file.name);
    contents.push_back(file.make(result));
  }
  {
    const apps::Uninterrupted all_or_none;
    std::filesystem::create_directory(options.output);
    for (std::size_t i = 0; i < files.size(); ++i) apps::write_output(options.output / names[i], contents[i]);
  }
  fmt::print(stderr, "wrote:    {} in {}\n", fmt::join(names, ", "), options.output.string());
  print_levels(job, result);
}

}  // namespace

void run_flyover(const FlyoverOptions& options) {
#ifdef GLINDA_HAS_MPI
  if (is_mpi_launch()) {
    return run_on_ranks([&](bool is_first) { return read_job(options, is_first); },
                        [&](const flyover::Job& job, flyover::Crew& crew) { run_job(options, job, crew); });
  }
#endif
  const flyover::Job job = read_job(options, true);
  const apps::KokkosSession kokkos;
  flyover::Crew alone;
  run_job(options, job, alone);
}

}  // namespace glinda::acoustic
