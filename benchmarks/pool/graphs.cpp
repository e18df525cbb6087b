// Graphs of dependent loops: tiny ones, and the image pipeline.

#include <deque>

#include "benchmarks/pool/batches.hpp"
#include "benchmarks/pool/parts.hpp"
#include "benchmarks/pool/task_peers.hpp"
#include "glinda/runtime/regions.hpp"

namespace glinda::bench {
namespace {

struct Peers {
  std::vector<std::string> starpu;
  std::vector<std::string> all;
};

template <class Body>
PeerTask peer_task(const char* label, int size, const Body& body) {
  PeerTask task{label, size, [body](int begin, int end) {
                  for (int i = begin; i < end; ++i) body(i);
                }};
  detail::Collector handles;
  handles.copy(body);
  for (const detail::Declaration& handle : handles.declarations)
    (handle.access == detail::Access::reads ? task.reads : task.writes).push_back(handle.data);
  return task;
}

/// `graph(run)` calls `run(label, size, body)` for each of its loops, in order. `tasks` must outlive the run.
template <class Graph>
Peers add_graph(Suite& suite, const std::string& workload, const Graph& graph, std::vector<PeerTask>& tasks) {
  const auto pool = std::make_shared<Pool>();
  suite.add(
      workload, "glinda",
      [graph, pool] {
        graph([&](const char* label, int size, const auto& body) {
          pool->parallel_for(label, HostLoop(0, size), body);
        });
        pool->wait();
      },
      3);
  suite.add(workload, "kokkos", [graph] {
    graph([](const char* label, int size, const auto& body) {
      Kokkos::parallel_for(label, HostLoop(0, size), body);
    });
  });
  graph(
      [&](const char* label, int size, const auto& body) { tasks.push_back(peer_task(label, size, body)); });
  suite.add(workload, "omp-tasks", [&tasks] { run_openmp_tasks(tasks, false); });
  suite.add(workload, "omp-taskloops", [&tasks] { run_openmp_tasks(tasks, true); });
  Peers peers{add_starpu(suite, workload, tasks, Kokkos::DefaultHostExecutionSpace().concurrency()),
              {"kokkos", "omp-tasks", "omp-taskloops"}};
  peers.all.insert(peers.all.end(), peers.starpu.begin(), peers.starpu.end());
  return peers;
}

using Short = Kokkos::View<double*, Kokkos::HostSpace>;

struct Blend {
  Reads<Short> from;
  Writes<Short> to;

  void operator()(int i) const { to(i) = 0.5 * to(i) + 0.25 * from(i) + 1; }
};

}  // namespace

void bench_tiny_tasks(Suite& suite) {
  constexpr int count = 10'000;
  constexpr int size = 16;
  std::vector<double> against_starpu;
  std::vector<double> against_best;
  // Each task reads one of the Views and writes another: with two, that is a chain.
  for (const int views : {2, 64, 5000}) {
    std::vector<Short> data;
    while (std::ssize(data) < views) data.emplace_back("data", size);
    std::mt19937 random(views);
    std::vector<std::pair<std::size_t, std::size_t>> links;
    while (links.size() < count) {
      const std::size_t from = random() % views;
      links.emplace_back(from, (from + 1 + random() % (views - 1)) % views);
    }
    const auto graph = [&](const auto& run) {
      for (const auto& link : links)
        run("blend", size, Blend{reads(data[link.first]), writes(data[link.second])});
    };
    const std::string workload = "10000 tasks, " + std::to_string(views) + " Views";
    std::vector<PeerTask> tasks;
    const Peers peers = add_graph(suite, workload, graph, tasks);
    suite.run();
    against_starpu.push_back(suite.best_seconds(workload, peers.starpu) / suite.seconds(workload, "glinda"));
    against_best.push_back(suite.best_seconds(workload, peers.all) / suite.seconds(workload, "glinda"));
  }
  suite.print_table();
  print_figure("pool_task_rate_vs_starpu", worst(against_starpu));
  print_figure("pool_task_rate_vs_best_peer", worst(against_best));
}

void bench_pipeline(Suite& suite) {
  std::vector<double> against_best;
  std::vector<double> against_kokkos;
  for (const Batch& batch : batches) {
    const auto images = batch.make<Kokkos::HostSpace>();
    const auto graph = [&](const auto& run) {
      for (const auto& image : images) image.for_each_stage(run);
    };
    std::vector<PeerTask> tasks;
    const Peers peers = add_graph(suite, batch.name(), graph, tasks);
    suite.run();
    against_best.push_back(suite.best_seconds(batch.name(), peers.all) /
                           suite.seconds(batch.name(), "glinda"));
    against_kokkos.push_back(suite.seconds(batch.name(), "kokkos") / suite.seconds(batch.name(), "glinda"));
  }
  suite.print_table();
  print_figure("pool_pipeline_vs_best_peer", geometric_mean(against_best));
  print_figure("pool_pipeline_worst_vs_best_peer", worst(against_best));
  print_figure("pool_pipeline_vs_kokkos", geometric_mean(against_kokkos));
}

}  // namespace glinda::bench
