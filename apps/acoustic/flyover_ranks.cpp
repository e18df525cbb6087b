#include "apps/acoustic/flyover_ranks.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <sstream>

#include "apps/common/kokkos_session.hpp"
#include "glinda/mpi/distribution.hpp"

namespace glinda::acoustic {
namespace {

using flyover::Heard;

class MpiSession {
 public:
  MpiSession() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  }
  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;
  ~MpiSession() { MPI_Finalize(); }
};

/// Equal for jobs that give the same results.
std::size_t fingerprint(const flyover::Job& job) {
  std::size_t sum = 0;
  const auto add = [&sum](const auto& values) {
    const auto bytes = std::as_bytes(std::span(values));
    sum =
        31 * sum + std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  };
  for (const flyover::Site& site : job.sites) {
    add(site.weather);
    add(std::array{site.east_m});
  }
  add(job.emissions);
  add(job.spectrum);
  for (const flyover::Receiver& receiver : job.receivers) add(std::array{receiver.position});
  add(std::array{job.grid.value_or(flyover::Grid{})});
  add(std::array{job.flow_resistivity});
  add(std::array{job.reflections, job.bearings});
  add(std::array{job.absorption, job.list_eigenrays});
  return sum;
}

class RankCrew final : public flyover::Crew {
 public:
  RankCrew(mpi::Distribution& ranks, const flyover::Job& job)
      : ranks_(ranks),
        tasks_{mpi::Distribution(MPI_COMM_WORLD, slots), mpi::Distribution(MPI_COMM_WORLD, slots)},
        points_(MPI_COMM_WORLD, job.grid ? job.grid->size() : 0) {}

  std::size_t size() const override { return ranks_.ranks(); }
  bool is_first() const override { return ranks_.rank() == 0; }

  void divide(Task task, std::size_t count, const Work& work) override {
    mpi::Distribution& shares = tasks_.at(static_cast<std::size_t>(task));
    shares.rebalance();
    shares.run("flyover: rays",
               [&](mpi::Share share) { work(share.begin * count / slots, share.end * count / slots); });
  }

  void divide(std::span<flyover::Exposure> points, const Work& work) override {
    points_.rebalance(points);
    points_.run("flyover: footprint", [&](mpi::Share share) { work(share.begin, share.end); });
  }

  std::vector<Heard> to_first(std::vector<Heard> own) override {
    std::vector<Entry> entries;
    std::vector<flyover::Eigenray> rays;
    for (const Heard& heard : own) {
      entries.push_back({heard, std::ssize(heard.eigenrays)});
      rays.insert(rays.end(), heard.eigenrays.begin(), heard.eigenrays.end());
    }
    rays = ranks_.collect(rays, 0);
    std::vector<Heard> all;
    auto next = rays.begin();
    for (const Entry& entry : ranks_.collect(entries, 0)) {
      all.push_back({entry.sound, {next, next + entry.eigenrays}});
      next += entry.eigenrays;
    }
    return all;
  }

  std::vector<flyover::LatticeNode> to_all(std::vector<flyover::LatticeNode> own) override {
    return ranks_.collect(own);
  }

  void conclude(flyover::Result& result) override {
    points_.gather_on(0, result.footprint);
    for (const std::int64_t rays : ranks_.collect(std::vector{std::exchange(result.rays, 0)}, 0))
      result.rays += rays;

    result.devices += '\n';
    const std::vector<char> text =
        ranks_.collect(std::vector(result.devices.begin(), result.devices.end()), 0);
    std::istringstream lines({text.begin(), text.end()});
    std::map<std::string, int> counts;
    for (std::string devices; std::getline(lines, devices);) ++counts[devices];
    result.devices = fmt::format("{} rank{}", size(), size() == 1 ? "" : "s");
    for (const auto& [devices, count] : counts) result.devices += fmt::format("; {} with {}", count, devices);
  }

 private:
  struct Entry {
    flyover::Sound sound;
    std::ptrdiff_t eigenrays = 0;
  };

  /// A task's number of items varies, so the ranks share these, and each stands for an equal part of the
  /// items.
  static constexpr std::size_t slots = 1 << 20;

  mpi::Distribution& ranks_;
  std::array<mpi::Distribution, 2> tasks_;
  mpi::Distribution points_;
};

}  // namespace

bool is_mpi_launch() {
  // Open MPI's own launcher, and the two interfaces through which others, such as Slurm's, start ranks.
  return std::ranges::any_of(std::array{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"},
                             [](const char* name) {
                               return std::getenv(name) != nullptr;  // NOLINT(concurrency-mt-unsafe)
                             });
}

void run_on_ranks(const std::function<flyover::Job(bool is_first)>& read,
                  const std::function<void(const flyover::Job&, flyover::Crew&)>& run) {
  const MpiSession mpi;
  const apps::KokkosSession kokkos;
  mpi::Distribution ranks(MPI_COMM_WORLD, 0);
  try {
    flyover::Job job;
    ranks.together([&] { job = read(ranks.rank() == 0); });
    const std::vector<std::size_t> jobs = ranks.collect(std::vector{fingerprint(job)});
    ranks.together([&] {
      if (jobs[ranks.rank()] != jobs[0])
        throw std::runtime_error(fmt::format(
            "rank {} has another job than rank 0; all need the same options and files", ranks.rank()));
    });
    RankCrew crew(ranks, job);
    run(job, crew);
  } catch (const mpi::RankError&) {
    // Every rank has this error, and one message will do.
    if (ranks.rank() == 0) throw;
  }
}

}  // namespace glinda::acoustic
