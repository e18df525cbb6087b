#include "tests/runtime/fake_kokkos.hpp"

#include <thread>
#include <vector>

#include "glinda/runtime/kokkos_glue.hpp"

namespace glinda::test {

FakeGpu fake_gpu;

void run_on_threads(detail::Loop loop, int threads) {
  const auto launch = [](const auto&... arguments) { detail::launch_on_host(arguments...); };
  loop.threads = threads;
  loop.launch = launch;
  detail::run(loop);
}

}  // namespace glinda::test

namespace glinda::detail {
namespace {

class FakeTimer final : public GpuTimer {
  void start(const void* /*gpu*/) override { ++test::fake_gpu.timings_started; }
  void stop(const void* /*gpu*/) override {}
  std::optional<double> poll() override { return test::fake_gpu.timer_reading; }
};

}  // namespace

bool kokkos_is_running() { return true; }
void at_kokkos_finalize(const std::function<void()>& /*hook*/) {}
std::string kokkos_build() { return "none"; }
bool kokkos_tools_loaded() { return false; }
int host_threads() { return 3; }
void launch_on_host(const std::string& /*name*/, int count, FunctionRef<void(int)> worker) {
  std::vector<std::jthread> others;
  for (int index = 1; index < count; ++index) others.emplace_back(worker, index);
  worker(0);
}
void fence_default_instance() {}
ToolsKernel::ToolsKernel(const std::string& /*name*/) {}
ToolsKernel::~ToolsKernel() = default;
std::vector<int> usable_gpus() { return test::fake_gpu.present ? std::vector{1, 0, 2} : std::vector<int>(); }
std::unique_ptr<Device> open_gpu(int ordinal) {
  return make_emulated_device({.delay_seconds = 5e-5, .name = "cuda:" + std::to_string(ordinal)});
}
std::unique_ptr<GpuTimer> make_gpu_timer() { return std::make_unique<FakeTimer>(); }
bool is_capturing(const void* /*gpu*/) { return false; }

}  // namespace glinda::detail
