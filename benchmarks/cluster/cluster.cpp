// Two real ranks, each bound to a core, of which one shares its core with two busy threads.

#include <fmt/format.h>

#include <deque>
#include <glinda/mpi.hpp>
#include <thread>

#include "apps/common/kokkos_session.hpp"
#include "benchmarks/cluster/many_ranks.hpp"
#include "benchmarks/workloads.hpp"
#include "tests/mpi/mpirun.hpp"

namespace glinda::bench {
namespace {

/// Has both ranks do what the first one's Google Benchmark asks for.
class RankPair {
 public:
  RankPair() { MPI_Comm_rank(MPI_COMM_WORLD, &rank_); }

  int rank() const { return rank_; }

  /// Both ranks must add the same tasks in the same order.
  void add(Suite& suite, const std::string& workload, const std::string& contender,
           std::function<double()> task) {
    suite.add_self_timed(workload, contender, [this, number = std::ssize(tasks_)] {
      return run(static_cast<int>(number)).value();
    });
    tasks_.push_back(std::move(task));
  }

  void run_all(Suite& suite) {
    if (rank_ == 0) suite.run();
    while (run(-1)) {
    }
    slow_down(-1);
  }

  /// Threads inherit their rank's core.
  void slow_down(int slow_rank) {
    if (slow_rank != rank_) rivals_.clear();
    while (slow_rank == rank_ && rivals_.size() < 2) {
      rivals_.emplace_back([](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
        }
      });
    }
    MPI_Barrier(MPI_COMM_WORLD);
  }

 private:
  std::optional<double> run(int number) {
    MPI_Bcast(&number, 1, MPI_INT, 0, MPI_COMM_WORLD);
    return number < 0 ? std::nullopt : std::optional(tasks_[number]());
  }

  int rank_ = 0;
  std::vector<std::function<double()>> tasks_;
  std::vector<std::jthread> rivals_;
};

double mean_seconds(int calls, const std::function<void()>& call) {
  return seconds_of([&] {
           for (int done = 0; done < calls; ++done) call();
         }) /
         calls;
}

/// One loop, with either rank slowed.
class Contest {
 public:
  /// Short calls are timed `batch` at a time, so that each time spans many turns on the shared core.
  Contest(RankPair& pair, Suite& suite, std::string name, const Peak& body, int batch = 1)
      : pair_(pair),
        suite_(suite),
        name_(std::move(name)),
        body_(body),
        batch_(batch),
        shares_(MPI_COMM_WORLD, body.n) {
    for (const int slow : {0, 1}) {
      pair.add(suite, row(slow), "fast-alone", [this, slow] { return alone(slow, 1 - slow); });
      pair.add(suite, row(slow), "slow-alone", [this, slow] { return alone(slow, slow); });
      pair.add(suite, row(slow), "equal-blocks", [this, slow] { return equal_blocks(slow); });
      pair.add(suite, row(slow), "glinda", [this, slow] { return settled(slow); });
      pair.add(suite, row(slow), "fifth-call", [this, slow] { return fifth_call(slow); });
    }
  }

  double slowdown(int slow) const { return seconds(slow, "slow-alone") / seconds(slow, "fast-alone"); }
  double versus_equal_blocks(int slow) const {
    return seconds(slow, "equal-blocks") / seconds(slow, "glinda");
  }
  /// Against the sum of the throughputs that the two ranks have alone.
  double efficiency(int slow, const std::string& contender) const {
    return 1 / (1 / seconds(slow, "fast-alone") + 1 / seconds(slow, "slow-alone")) / seconds(slow, contender);
  }

  std::string row(int slow) const { return fmt::format("{}-slow-{}", name_, slow); }

 private:
  using Range = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::IndexType<Index>>;

  double seconds(int slow, const std::string& contender) const {
    return suite_.seconds(row(slow), contender);
  }

  double alone(int slow, int rank) {
    pair_.slow_down(slow);
    double seconds = 0;
    if (pair_.rank() == rank)
      seconds = mean_seconds(batch_, [&] { Kokkos::parallel_for(Range(0, body_.n), body_); });
    MPI_Bcast(&seconds, 1, MPI_DOUBLE, rank, MPI_COMM_WORLD);
    return seconds;
  }

  double equal_blocks(int slow) {
    pair_.slow_down(slow);
    return mean_seconds(2 * batch_, [&] {
      Kokkos::parallel_for(Range(body_.n * pair_.rank() / 2, body_.n * (pair_.rank() + 1) / 2), body_);
      MPI_Barrier(MPI_COMM_WORLD);
    });
  }

  /// Deciding and moving the rows are part of the time.
  double glinda_calls(int calls) {
    return mean_seconds(calls, [&] {
      mpi::parallel_for(name_, shares_, Range(0, body_.n), body_);
      shares_.rebalance(body_.out);
    });
  }

  void settle(int slow) {
    pair_.slow_down(slow);
    if (std::exchange(settled_for_, slow) != slow) glinda_calls(6 * batch_);
  }

  double settled(int slow) {
    settle(slow);
    return glinda_calls(4 * batch_);
  }

  double fifth_call(int slow) {
    settle(1 - slow);
    pair_.slow_down(slow);
    glinda_calls(4);
    const double seconds = glinda_calls(1);
    glinda_calls(batch_);
    settled_for_ = slow;
    return seconds;
  }

  RankPair& pair_;
  Suite& suite_;
  std::string name_;
  Peak body_;
  int batch_;
  mpi::Distribution shares_;
  int settled_for_ = -1;
};

void report(const std::deque<Contest>& contests) {
  fmt::print("\nMeasured on two ranks:\n{:<26}{:>10}{:>17}{:>12}{:>22}\n", "", "slow-down", "vs equal blocks",
             "efficiency", "that of a fifth call");
  for (const Contest& contest : contests) {
    for (const int slow : {0, 1}) {
      if (std::isnan(contest.slowdown(slow))) continue;
      fmt::print("{:<26}{:>10.2f}{:>17.2f}{:>12.3f}{:>22.3f}\n", contest.row(slow), contest.slowdown(slow),
                 contest.versus_equal_blocks(slow), contest.efficiency(slow, "glinda"),
                 contest.efficiency(slow, "fifth-call"));
    }
  }
  // Of a peak in the middle, equal blocks give each rank half, so no choice of the slow rank flatters Glinda.
  const Contest& middle = contests.front();
  print_figure("cluster_vs_equal_blocks",
               worst({middle.versus_equal_blocks(0), middle.versus_equal_blocks(1)}));
  print_figure("cluster_efficiency", worst({middle.efficiency(0, "glinda"), middle.efficiency(1, "glinda")}));
  print_figure("cluster_efficiency_fifth_call",
               worst({middle.efficiency(0, "fifth-call"), middle.efficiency(1, "fifth-call")}));
}

void run_on_rank(int argc, char** argv) {
  const apps::KokkosSession kokkos;
  configure({});
  Suite suite(argc, argv, 5);
  RankPair pair;
  std::deque<Contest> contests;
  contests.emplace_back(pair, suite, "middle-peak", Peak{200'000, 95'000, 10'000, 100, 8000});
  contests.emplace_back(pair, suite, "side-peak", Peak{200'000, 30'000, 10'000, 100, 8000});
  contests.emplace_back(pair, suite, "200-giants", Peak{1'000'000, 700'000, 200, 10, 400'000});
  contests.emplace_back(pair, suite, "short-calls", Peak{20'000, 9'500, 1'000, 100, 8000}, 4);
  pair.run_all(suite);
  if (pair.rank() != 0) return;
  report_many_ranks(suite);
  report(contests);
}

}  // namespace
}  // namespace glinda::bench

int main(int argc, char** argv) try {
  if (std::getenv("OMPI_COMM_WORLD_SIZE") == nullptr) {  // NOLINT(concurrency-mt-unsafe)
    const std::string script = "exec " + glinda::test::mpirun(2) + R"(--bind-to core "$0" "$@")";
    std::vector<const char*> command{"sh", "-c", script.c_str()};
    command.insert(command.end(), argv, argv + argc + 1);
    execv("/bin/sh", const_cast<char**>(command.data()));
    throw std::runtime_error("cannot start mpirun");
  }
  MPI_Init(&argc, &argv);
  glinda::bench::run_on_rank(argc, argv);
  return MPI_Finalize();
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
