// A Kokkos Tools library, loaded into an unmodified program. It times each kernel, and on OpenMP also each
// thread's processor time in it, which shows idling provided that waiting threads sleep.

#include <omp.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "apps/tune/kernel_totals.hpp"

namespace {

using glinda::tune::KernelTotals;

struct Running {
  KernelTotals kernel;
  std::vector<double> thread_starts;
  double start = 0;
};

std::mutex kernels_mutex;
std::map<std::string, KernelTotals> kernels;
thread_local std::vector<Running> running;

double seconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// The clocks of the calling thread's OpenMP team, which is the one that Kokkos uses.
const std::vector<clockid_t>& thread_clocks() {
  thread_local std::vector<clockid_t> clocks;
  if (std::ssize(clocks) == omp_get_max_threads()) return clocks;
  clocks.resize(omp_get_max_threads());
  clockid_t* const slots = clocks.data();
#pragma omp parallel default(none) shared(slots)
  pthread_getcpuclockid(pthread_self(), &slots[omp_get_thread_num()]);
  return clocks;
}

void begin(const char* kind, const char* name, std::uint32_t device) {
  // The top byte of a device id is Kokkos's DeviceType.
  enum Backend : std::uint32_t { serial = 0, openmp = 1, hpx = 5, threads = 6 };
  const std::uint32_t backend = device >> 24U;
  Running& call = running.emplace_back();
  call.kernel = {name, kind, backend == serial || backend == openmp || backend == hpx || backend == threads,
                 1};
  if (backend == openmp && omp_get_level() == 0) {
    for (const clockid_t clock : thread_clocks()) call.thread_starts.push_back(seconds_on(clock));
  }
  call.start = seconds_on(CLOCK_MONOTONIC);
}

void end() {
  if (running.empty()) return;
  auto& [kernel, thread_starts, start] = running.back();
  kernel.seconds = seconds_on(CLOCK_MONOTONIC) - start;
  for (std::size_t thread = 0; thread < thread_starts.size(); ++thread) {
    const double busy = seconds_on(thread_clocks().at(thread)) - thread_starts[thread];
    kernel.busiest_seconds = std::max(kernel.busiest_seconds, busy);
    kernel.mean_seconds += busy / static_cast<double>(thread_starts.size());
  }
  const std::lock_guard lock(kernels_mutex);
  kernels[kernel.name].add(kernel);
  running.pop_back();
}

}  // namespace

extern "C" {

void kokkosp_begin_parallel_for(const char* name, std::uint32_t device, std::uint64_t* /*id*/) {
  begin("for", name, device);
}
void kokkosp_begin_parallel_reduce(const char* name, std::uint32_t device, std::uint64_t* /*id*/) {
  begin("reduce", name, device);
}
void kokkosp_begin_parallel_scan(const char* name, std::uint32_t device, std::uint64_t* /*id*/) {
  begin("scan", name, device);
}
void kokkosp_end_parallel_for(std::uint64_t /*id*/) { end(); }
void kokkosp_end_parallel_reduce(std::uint64_t /*id*/) { end(); }
void kokkosp_end_parallel_scan(std::uint64_t /*id*/) { end(); }

void kokkosp_finalize_library() {
  const char* folder = std::getenv("GLINDA_DISCOVER_DIR");  // NOLINT(concurrency-mt-unsafe)
  if (folder == nullptr) return;
  nlohmann::json all = nlohmann::json::array();
  for (const auto& [name, kernel] : kernels) all.push_back(kernel);
  std::ofstream(std::string(folder) + "/" + std::to_string(getpid()) + ".json")
      << all.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}
}
