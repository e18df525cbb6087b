#include <omp.h>

#include <algorithm>

#include "benchmarks/pool/task_peers.hpp"

namespace glinda::bench {
namespace {

void run_task(const PeerTask& task, bool shared) {
  const unsigned size = task.size;
  const unsigned parts = shared ? std::min(task.size, 4 * omp_get_num_threads()) : 1;
  if (parts == 1) return task.run(0, task.size);
#pragma omp taskloop grainsize(1) shared(task)
  for (unsigned part = 0; part < parts; ++part) task.run(size * part / parts, size * (part + 1) / parts);
}

}  // namespace

void run_openmp_tasks(const std::vector<PeerTask>& tasks, bool shared) {
#pragma omp parallel
#pragma omp single
  for (const PeerTask& each : tasks) {
    const PeerTask* task = &each;
    [[maybe_unused]] const auto* in = reinterpret_cast<const char* const*>(task->reads.data());
    [[maybe_unused]] const auto* out = reinterpret_cast<const char* const*>(task->writes.data());
    [[maybe_unused]] const auto ins = static_cast<int>(task->reads.size());
    [[maybe_unused]] const auto outs = static_cast<int>(task->writes.size());
    // clang-format off
#pragma omp task firstprivate(task) depend(iterator(i = 0 : ins), in : *in[i]) depend(iterator(i = 0 : outs), inout : *out[i])
    // clang-format on
    run_task(*task, shared);
  }
}

}  // namespace glinda::bench
