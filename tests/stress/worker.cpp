#include "tests/stress/worker.hpp"

#include <malloc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>

#include "apps/common/kokkos_session.hpp"
#include "apps/common/stopwatch.hpp"
#include "tests/stress/loops.hpp"
#include "tests/stress/task_graphs.hpp"

// Only sanitizers define it. They replace malloc, and hold back freed memory.
extern "C" [[gnu::weak]] std::size_t __sanitizer_get_current_allocated_bytes();

namespace glinda::stress {
namespace {

std::size_t heap_bytes() {
  if (__sanitizer_get_current_allocated_bytes != nullptr) return __sanitizer_get_current_allocated_bytes();
  const auto heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

/// Caches fill and empty, but a leak raises the floor. So this keeps the least heap of each quarter of a job.
class MemoryWatch {
 public:
  void sample(double share_of_job) {
    std::size_t& least = least_.at(std::min(static_cast<std::size_t>(4 * share_of_job), least_.size() - 1));
    least = std::min(least, heap_bytes());
  }

  /// The first half is left for each loop and size to get its tuner.
  void check(std::string_view job) const {
    std::cout << "stress: heap in each quarter " << job << ", in KiB:";
    for (const std::size_t bytes : least_)
      std::cout << ' ' << (bytes == unsampled ? "-" : std::to_string(bytes >> 10U));
    std::cout << std::endl;  // NOLINT(performance-avoid-endl): other processes write here too
    const auto [first, second, third, last] = least_;
    if (std::max(third, last) != unsampled && last > third + third / 16 + slack_bytes)
      throw std::runtime_error("memory is still growing");
  }

 private:
  static constexpr std::size_t unsampled = SIZE_MAX;
  static constexpr std::size_t slack_bytes = 256U << 10U;
  std::array<std::size_t, 4> least_{unsampled, unsampled, unsampled, unsampled};
};

int check_one_case(Random random) {
  // Tuning takes some tens of calls to get past its trials.
  const int repeats = 1 + static_cast<int>(random() % 5 == 0 ? random() % 60 : random() % 4);
  return random() % 6 == 0 ? check_random_graph(random)
                           : check_random_loop(random_case(random), repeats, random);
}

void check_loops(const Job& job, Random& random, Settings& settings, std::atomic<std::int64_t>& calls) {
  // Each new loop and size rightly takes memory, so lasting tuners get the same few cases again and again.
  constexpr std::uint64_t lasting_cases = 60;
  MemoryWatch memory;
  configure(settings);
  for (const apps::Stopwatch clock; clock.seconds() < job.seconds;) {
    if (job.changes_settings) configure(settings = random_settings(random, job.database));
    for (auto cases = 1 + random() % 20; cases > 0; --cases) {
      memory.sample(clock.seconds() / job.seconds);
      calls += check_one_case(Random(job.changes_settings ? random() : job.seed + random() % lasting_cases));
    }
  }
  if (job.watches_memory)
    memory.check(job.changes_settings ? "with changing settings" : "with fixed settings");
}

}  // namespace

int work(const Job& job, std::atomic<std::int64_t>& calls) {
  Random random(job.seed);
  constexpr std::array thread_counts{"1", "2", "2", "3", "4", "7", "16"};
  const char* threads = job.watches_memory ? "3" : thread_counts.at(random() % thread_counts.size());
  for (const char* name : {"OMP_NUM_THREADS", "KOKKOS_NUM_THREADS"})
    setenv(name, threads, 1);  // NOLINT(concurrency-mt-unsafe): no other thread runs yet
  Settings settings{.database = job.database, .devices = "host,emulated,emulated:slowdown=2"};
  const apps::KokkosSession kokkos;
  try {
    check_loops(job, random, settings, calls);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "stress: " << error.what() << "\nwith " << threads << " threads and " << describe(settings)
              << '\n';
    return 1;
  }
}

}  // namespace glinda::stress
