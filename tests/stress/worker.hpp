#pragma once

#include <atomic>
#include <cstdint>
#include <string>

namespace glinda::stress {

/// What one process is to do.
struct Job {
  std::uint64_t seed = 0;
  double seconds = 0;
  std::string database;
  /// Otherwise one set of tuners lives for the whole job.
  bool changes_settings = true;
  /// Long enough that its memory must level off.
  bool watches_memory = false;
};

/// Starts Kokkos on a random number of threads and checks random loops, counting them in `calls`. Returns the
/// process's exit status.
int work(const Job& job, std::atomic<std::int64_t>& calls);

}  // namespace glinda::stress
