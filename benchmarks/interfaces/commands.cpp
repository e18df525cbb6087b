// Each command as a whole process. A cold one starts with an empty tuning database.

#include <fmt/format.h>
#include <fmt/os.h>

#include <cmath>
#include <random>

#include "benchmarks/interfaces/ledger.hpp"
#include "tests/support.hpp"
#include "tuning-db/database.hpp"
#include "tuning-db/format.hpp"

namespace glinda::bench {
namespace {

namespace fs = std::filesystem;

struct Command {
  std::string name;
  std::array<int, 3> sizes;
  /// Writes the input of that size.
  void (*prepare)(const fs::path& folder, int size);
  /// With {0} for the size. Without a peer, no other program does the job.
  std::string line;
  std::string peer;
};

/// A winter evening: a cold layer on the ground, under a jet.
void write_profile(const fs::path& folder, int /*size*/) {
  auto out = fmt::output_file((folder / "profile.csv").string());
  out.print("height_m,temperature_c,u_m_s,v_m_s\n");
  for (int height = 0; height <= 4000; height += 40) {
    out.print("{},{:.2f},{:.2f},{:.2f}\n", height, 3 - 6 * std::exp(-height / 150.0) - 0.006 * height,
              9 * std::exp(-std::pow((height - 350) / 250.0, 2)) + 0.002 * height, 0.001 * height);
  }
}

/// A landing, heard in `size` houses.
void write_landing(const fs::path& folder, int size) {
  write_profile(folder, size);
  fmt::output_file((folder / "track.csv").string()).print("time_s,x_m,y_m,z_m\n0,-3000,0,180\n40,0,0,20\n");
  auto out = fmt::output_file((folder / "houses.csv").string());
  out.print("x_m,y_m\n");
  for (int house = 1; house <= size; ++house)
    out.print("{},{}\n", -(house * 1237 % 3000), house * 613 % 1600 - 800);
}

/// `size` links among a tenth as many pages, most of them to early ones; as an edge list and as a matrix.
void write_links(const fs::path& folder, int size) {
  const int pages = size / 10;
  std::mt19937 random(size);
  std::uniform_real_distribution<double> uniform;
  auto edges = fmt::output_file((folder / "links.txt").string());
  auto matrix = fmt::output_file((folder / "links.mtx").string());
  matrix.print("%%MatrixMarket matrix coordinate real general\n{0} {0} {1}\n", pages, size);
  for (int link = 0; link < size; ++link) {
    const int from = link / 10;
    const auto to = static_cast<int>(pages * std::pow(uniform(random), 3));
    edges.print("{}\t{}\n", from, to);
    matrix.print("{} {} {:.8e}\n", to + 1, from + 1, uniform(random));
  }
}

/// A database of `size` loops, each with a full profile; the same as one exported file; and a machine.
void write_records(const fs::path& folder, int size) {
  std::vector<Segment> segments;
  segments.reserve(200);
  for (std::int64_t i = 0; i < 200; ++i)
    segments.push_back({{500 * i, 500 * (i + 1)}, 1e-8 * static_cast<double>(1 + i * i % 97)});
  db::Record record;
  record.profile = CostProfile(segments);
  record.elements = record.profile.size();
  record.calls = 50;
  record.anywhere = true;
  for (const Mode mode : {Mode::balanced, Mode::blocks, Mode::one_thread})
    record.ratings.push_back({{mode, "in-order"}, 0.03, 0.03, 10});
  const db::Database database(folder / "plans", {});
  auto all = fmt::output_file((folder / "plans.json").string());
  for (int loop = 0; loop < size; ++loop) {
    record.key.label = fmt::format("loop-{}", loop);
    const fs::path file = database.file_of(record.key, db::size_class(record.elements));
    fs::create_directories(file.parent_path());
    fmt::output_file(file.string()).print("{}", db::encode(record));
    all.print("{}{}", loop == 0 ? '[' : ',', db::encode(record));
  }
  all.print("]");
  fmt::output_file((folder / "machine.json").string())
      .print("{}", R"({"threads": 32, "accelerator": {"throughput": 200}})");
}

std::vector<Command> all_commands() {
  const std::string trace =
      "glinda-acoustic trace --profile profile.csv --source-height 120 --angles=-60:15:{0}";
  const std::string flyover =
      "glinda-acoustic flyover --profile profile.csv --trajectory track.csv --receivers houses.csv";
  constexpr std::array rays{200, 20'000, 200'000};
  constexpr std::array links{500, 50'000, 500'000};
  constexpr std::array records{2, 50, 500};
  std::vector<Command> commands{
      {"glinda-acoustic-trace", rays, write_profile, trace, trace + " --baseline"},
      {"glinda-acoustic-flyover", {1, 4, 40}, write_landing, flyover, flyover + " --baseline"},
      // It multiplies through Glinda and through Kokkos, so the peer does both shares.
      {"glinda-sparse-spmv", links, write_links, "glinda-sparse spmv links.mtx --runs 20",
       "bench-cholmod-spmv 40 <links.mtx"},
      {"glinda-tune-run", rays, write_profile, "glinda-tune run --budget 0s -- " + trace},
      {"glinda-tune-discover", rays, write_profile, "glinda-tune discover -- " + trace + " --baseline"},
      {"glinda-tune-devices", {1, 0, 0}, write_profile, "glinda-tune devices"},
      {"glinda-tune-import", records, write_records, "glinda-tune import plans.json"}};
  for (const std::string kernel : {"pagerank", "triangles"}) {
    const std::string line = "glinda-sparse " + kernel + " links.txt --runs 2";
    commands.push_back({"glinda-sparse-" + kernel, links, write_links, line, "GLINDA_MODE=off " + line});
  }
  for (const std::string query : {"list", "show loop-1", "simulate --machine machine.json",
                                  "report -o report.html", "export", "prune --older-than 1d"}) {
    commands.push_back({"glinda-tune-" + query.substr(0, query.find(' ')), records, write_records,
                        "glinda-tune " + query + " --db plans"});
  }
  std::ranges::sort(commands, {}, &Command::name);
  return commands;
}

/// One command on one input, which is written when it is first needed.
class Trial {
 public:
  void add_to(Suite& suite, const Command& command, std::size_t size) {
    command_ = &command;
    size_ = command.sizes.at(size);
    const std::string workload = workload_name(command.name, size);
    suite.add_self_timed(workload, "cold", [this] {
      fs::remove_all(folder_ / "empty");
      return run("env GLINDA_DB=empty " + command_->line, peak.glinda);
    });
    suite.add_self_timed(workload, "warm", [this] {
      if (!std::exchange(is_warm_, true)) run("env " + command_->line, peak.glinda);
      return run("env " + command_->line, peak.glinda);
    });
    if (command.peer.empty()) return;
    suite.add_self_timed(workload, "peer", [this] { return run("env " + command_->peer, peak.peer); });
  }

  PeakMegabytes peak{NAN, NAN};

 private:
  double run(const std::string& line, double& megabytes) {
    if (!std::exchange(is_prepared_, true)) command_->prepare(folder_.path(), size_);
    const std::string script = "exec " + fmt::format(fmt::runtime(line), size_) + " >/dev/null";
    test::Finished finished;
    const double seconds = seconds_of([&] { finished = test::run_in(folder_, script); });
    if (finished.status != 0) throw std::runtime_error(script + " failed: " + finished.err);
    megabytes = std::fmax(megabytes, static_cast<double>(finished.peak_kilobytes) / 1024);
    return seconds;
  }

  test::TemporaryFolder folder_;
  const Command* command_ = nullptr;
  int size_ = 0;
  bool is_prepared_ = false;
  bool is_warm_ = false;
};

}  // namespace

void measure_commands(Suite& suite, Ledger& ledger) {
  for (const Command& command : all_commands()) {
    std::array<Trial, size_names.size()> trials;
    for (std::size_t size = 0; size < trials.size(); ++size) {
      if (command.sizes.at(size) > 0) trials.at(size).add_to(suite, command, size);
    }
    suite.run();
    for (std::size_t size = 0; size < trials.size(); ++size)
      ledger.enter(suite, command.name, size, trials.at(size).peak);
  }
}

}  // namespace glinda::bench
