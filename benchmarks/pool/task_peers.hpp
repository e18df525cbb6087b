#pragma once

#include <functional>
#include <string>
#include <vector>

#include "benchmarks/suite.hpp"

namespace glinda::bench {

/// A loop with its data, ready-made, so that no peer pays for building it.
struct PeerTask {
  std::string label;
  int size = 0;
  std::function<void(int begin, int end)> run;
  std::vector<const void*> reads;
  std::vector<const void*> writes;
};

/// One task a loop, with dependences. With `shared`, each is a taskloop that idle threads help with.
void run_openmp_tasks(const std::vector<PeerTask>& tasks, bool shared);

/// Adds one contender for each of StarPU's main schedulers, and returns their names. Each repetition starts
/// StarPU and calibrates it before the timing. `tasks` must outlive the suite's run.
std::vector<std::string> add_starpu(Suite& suite, const std::string& workload,
                                    const std::vector<PeerTask>& tasks, int threads);

}  // namespace glinda::bench
