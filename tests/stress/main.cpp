// Runs workers in child processes that share a tuning database, kills some, and watches for hangs.

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>

#include "apps/common/numbers.hpp"
#include "apps/common/stopwatch.hpp"
#include "apps/common/temporary_folder.hpp"
#include "tests/stress/random_case.hpp"
#include "tests/stress/worker.hpp"
#include "tuning-db/database.hpp"
#include "tuning-db/format.hpp"
#include "tuning-db/publish.hpp"

namespace glinda::stress {
namespace {

using Counter = std::atomic<std::int64_t>;

/// Hangs are counted in ticks, not by the clock, so that suspending the whole run is none.
constexpr std::chrono::milliseconds tick{10};
constexpr int ticks_to_hang = 12'000;

Counter& shared_counter() {
  void* memory = mmap(nullptr, sizeof(Counter), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  return *new (memory) Counter(0);
}

/// Runs one worker process after another.
class Lane {
 public:
  Lane() = default;
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane() {
    if (child_ > 0 && ::kill(child_, SIGKILL) == 0) waitpid(child_, nullptr, 0);
  }

  void start(const Job& job) {
    seed_ = job.seed;
    idle_ticks_ = signal_ = 0;
    std::cout.flush();
    child_ = fork();
    if (child_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
    if (child_ > 0) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::exit(work(job, calls_));  // NOLINT(concurrency-mt-unsafe): the leak sanitizer reports in exit
  }

  /// To be called once a tick. Throws if the worker has failed or hangs.
  bool is_busy() {
    if (child_ <= 0) return false;
    int status = 0;
    if (waitpid(child_, &status, WNOHANG) == 0) {
      const std::int64_t now = calls_;
      idle_ticks_ = std::exchange(calls_seen_, now) == now ? idle_ticks_ + 1 : 0;
      if (idle_ticks_ > ticks_to_hang) fail("hangs");
      return true;
    }
    child_ = 0;
    if (WIFSIGNALED(status) && WTERMSIG(status) != signal_)
      fail("died of signal " + std::to_string(WTERMSIG(status)));
    if (WIFEXITED(status) && WEXITSTATUS(status) != 0) fail("failed");
    kills += WIFSIGNALED(status) ? 1 : 0;
    return false;
  }

  void kill(int signal) {
    if (signal_ == 0) ::kill(child_, signal_ = signal);
  }

  std::int64_t calls() const { return calls_; }
  int kills = 0;

 private:
  [[noreturn]] void fail(const std::string& how) const {
    throw std::runtime_error("the worker with seed " + std::to_string(seed_) + " " + how);
  }

  Counter& calls_ = shared_counter();
  std::int64_t calls_seen_ = 0;
  std::uint64_t seed_ = 0;
  pid_t child_ = 0;
  int signal_ = 0;
  int idle_ticks_ = 0;
};

/// Whenever its writers died, each record must be whole. Returns how many there are.
int check_records(const std::filesystem::path& folder) {
  const db::Database database(folder, [](const std::string& problem) { throw std::runtime_error(problem); });
  int records = 0;
  for (const std::filesystem::path& file : database.files()) {
    if (db::is_draft(file)) continue;
    try {
      db::read_record(file);
      ++records;
    } catch (const db::BadRecord& error) {
      throw std::runtime_error(file.string() + " is damaged: " + error.what());
    }
  }
  return records;
}

void supervise(double seconds, std::uint64_t seed) {
  std::cout << "stress: seed " << seed << '\n';
  const apps::TemporaryFolder folder;
  Random random(seed);
  Lane lasting;
  Lane brief;
  int lasting_jobs = 0;
  for (const apps::Stopwatch clock;; std::this_thread::sleep_for(tick)) {
    const bool is_lasting_busy = lasting.is_busy();
    const bool is_brief_busy = brief.is_busy();
    if (!is_lasting_busy && lasting_jobs < 2) {
      lasting.start({.seed = random(),
                     .seconds = seconds / 2,
                     .database = folder.path(),
                     .changes_settings = ++lasting_jobs == 2,
                     .watches_memory = seconds >= 60});
    } else if (is_brief_busy) {
      if (random() % 50 == 0) brief.kill(random() % 4 == 0 ? SIGTERM : SIGKILL);
    } else if (clock.seconds() < seconds) {
      brief.start({.seed = random(), .seconds = 0.5, .database = folder.path()});
    } else if (!is_lasting_busy) {
      break;
    }
  }
  const int records = check_records(folder.path());
  if (lasting.calls() == 0) throw std::runtime_error("no loop ran");
  std::cout << "stress: " << lasting.calls() + brief.calls() << " calls were right, and " << records
            << " records are whole after " << brief.kills << " kills\n";
}

}  // namespace
}  // namespace glinda::stress

int main(int argc, char** argv) try {
  using glinda::apps::to_number;
  const double seconds = argc > 1 ? to_number<double>(argv[1]).value_or(0) : 0;
  const auto seed = argc > 2 ? to_number<std::uint64_t>(argv[2]) : std::random_device()();
  if (argc > 3 || !(seconds > 0) || !seed) {
    std::cerr << "usage: stress SECONDS [SEED]\n";
    return 2;
  }
  glinda::stress::supervise(seconds, *seed);
} catch (const std::exception& error) {
  std::cerr << "stress: " << error.what() << '\n';
  return 1;
}
