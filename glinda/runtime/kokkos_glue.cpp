#include "glinda/runtime/kokkos_glue.hpp"

#include "glinda/detail/dispatch.hpp"

namespace glinda::detail {

bool kokkos_is_running() { return Kokkos::is_initialized(); }

void at_kokkos_finalize(const std::function<void()>& hook) { Kokkos::push_finalize_hook(hook); }

std::string kokkos_build() {
  std::string build = std::to_string(KOKKOS_VERSION / 10000) + "." +
                      std::to_string(KOKKOS_VERSION / 100 % 100) + "." +
                      std::to_string(KOKKOS_VERSION % 100) + " " + Kokkos::DefaultHostExecutionSpace::name();
  if (!is_host<Kokkos::DefaultExecutionSpace>)
    build += std::string(" ") + Kokkos::DefaultExecutionSpace::name();
  return build;
}

bool kokkos_tools_loaded() { return Kokkos::Tools::profileLibraryLoaded(); }

int host_threads() { return Kokkos::DefaultHostExecutionSpace().concurrency(); }

void launch_on_host(const std::string& name, int count, FunctionRef<void(int)> worker) {
  launch_kernel(Kokkos::DefaultHostExecutionSpace(), name, count, worker);
}

void fence_default_instance() {
  if constexpr (gpu_build) fence(GpuSpace(), "glinda: earlier work on the default instance");
}

ToolsKernel::ToolsKernel(const std::string& name) {
  if (!kokkos_tools_loaded()) return;
  const auto device = Kokkos::Tools::Experimental::device_id(Kokkos::DefaultHostExecutionSpace());
  Kokkos::Tools::beginParallelFor(name, device, &id_.emplace(0));
}

ToolsKernel::~ToolsKernel() {
  if (id_) Kokkos::Tools::endParallelFor(*id_);
}

#ifndef KOKKOS_ENABLE_CUDA
std::vector<int> usable_gpus() { return {}; }
std::unique_ptr<Device> open_gpu(int /*ordinal*/) { return nullptr; }
std::unique_ptr<GpuTimer> make_gpu_timer() { return nullptr; }
bool is_capturing(const void* /*gpu*/) { return false; }
#endif

}  // namespace glinda::detail
