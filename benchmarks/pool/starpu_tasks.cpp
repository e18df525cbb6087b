#include <starpu.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <stdexcept>

#include "apps/common/temporary_folder.hpp"
#include "benchmarks/pool/task_peers.hpp"

namespace glinda::bench {
namespace {

void run_codelet(void** /*buffers*/, void* argument) {
  const auto& task = *static_cast<const PeerTask*>(argument);
  task.run(0, task.size);
}

/// StarPU, running, with the tasks' data registered.
class StarPu {
 public:
  StarPu(const std::vector<PeerTask>& tasks, const std::string& scheduler, int threads) {
    static const apps::TemporaryFolder home;
    // NOLINTBEGIN(concurrency-mt-unsafe): no thread of StarPU's runs yet
    setenv("STARPU_HOME", home.path().c_str(), 1);
    setenv("STARPU_SILENT", "1", 1);
    // NOLINTEND(concurrency-mt-unsafe)
    starpu_conf settings{};
    starpu_conf_init(&settings);
    settings.sched_policy_name = scheduler.c_str();
    settings.ncpus = threads;
    settings.ncuda = settings.nopencl = 0;
    if (starpu_init(&settings) != 0) throw std::runtime_error("StarPU did not start");
    for (const PeerTask& task : tasks) prepare(task, scheduler.starts_with("dm"));
  }
  StarPu(const StarPu&) = delete;
  StarPu& operator=(const StarPu&) = delete;

  ~StarPu() {
    for (const auto& [address, handle] : handles_) starpu_data_unregister(handle);
    starpu_shutdown();
  }

  void run() const {
    for (const Prepared& prepared : prepared_) {
      starpu_task* task = starpu_task_create();
      task->cl = prepared.codelet;
      task->cl_arg = const_cast<PeerTask*>(prepared.task);
      std::ranges::copy(prepared.handles, task->handles);
      if (starpu_task_submit(task) != 0) throw std::runtime_error("StarPU refused a task");
    }
    starpu_task_wait_for_all();
  }

 private:
  struct Kind {
    starpu_codelet codelet{};
    starpu_perfmodel model{};
  };

  struct Prepared {
    const PeerTask* task;
    starpu_codelet* codelet;
    std::vector<starpu_data_handle_t> handles;
  };

  void prepare(const PeerTask& task, bool modelled) {
    auto& [label, kind] = *kinds_.try_emplace(task.label + std::to_string(task.size)).first;
    kind.model.type = STARPU_HISTORY_BASED;
    kind.model.symbol = label.c_str();
    kind.codelet.model = modelled ? &kind.model : nullptr;
    kind.codelet.cpu_funcs[0] = run_codelet;
    Prepared& prepared = prepared_.emplace_back(Prepared{&task, &kind.codelet});
    for (const auto* addresses : {&task.reads, &task.writes}) {
      for (const void* address : *addresses) {
        starpu_data_handle_t& handle = handles_[address];
        if (handle == nullptr)
          starpu_variable_data_register(&handle, STARPU_MAIN_RAM, reinterpret_cast<std::uintptr_t>(address),
                                        1);
        kind.codelet.modes[prepared.handles.size()] = addresses == &task.reads ? STARPU_R : STARPU_RW;
        prepared.handles.push_back(handle);
      }
    }
    kind.codelet.nbuffers = static_cast<int>(prepared.handles.size());
  }

  std::map<std::string, Kind> kinds_;
  std::map<const void*, starpu_data_handle_t> handles_;
  std::vector<Prepared> prepared_;
};

}  // namespace

std::vector<std::string> add_starpu(Suite& suite, const std::string& workload,
                                    const std::vector<PeerTask>& tasks, int threads) {
  std::vector<std::string> names;
  const auto add = [&](const std::string& name, const std::string& scheduler, int workers) {
    suite.add_self_timed(workload, names.emplace_back(name), [&tasks, scheduler, workers] {
      const StarPu starpu(tasks, scheduler, workers);
      const auto run = [&] { starpu.run(); };
      // Its models are kept from one repetition to the next.
      for (double spent = 0; spent < 0.03;) spent += seconds_of(run);
      return median({seconds_of(run), seconds_of(run), seconds_of(run)});
    });
  };
  for (const std::string scheduler : {"eager", "lws", "dmda"}) add("starpu-" + scheduler, scheduler, threads);
  // This leaves a core to the thread that submits.
  if (threads > 1) add("starpu-spare", "lws", threads - 1);
  return names;
}

}  // namespace glinda::bench
