#pragma once

// All that the runtime asks of Kokkos and CUDA. Its other files include neither, and so compile quickly.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "glinda/detail/function_ref.hpp"
#include "glinda/runtime/device.hpp"

namespace glinda::detail {

bool kokkos_is_running();
void at_kokkos_finalize(const std::function<void()>& hook);
/// The version and backends, such as "4.7.1 OpenMP Cuda".
std::string kokkos_build();
bool kokkos_tools_loaded();

int host_threads();
/// Calls `worker` with 0 to count - 1 in one kernel on the default host execution space.
void launch_on_host(const std::string& name, int count, FunctionRef<void(int)> worker);
/// Waits for what is queued on the GPU's default instance.
void fence_default_instance();

/// Shows Kokkos Tools a kernel that runs on the calling thread alone.
class ToolsKernel {
 public:
  explicit ToolsKernel(const std::string& name);
  ToolsKernel(const ToolsKernel&) = delete;
  ToolsKernel& operator=(const ToolsKernel&) = delete;
  ~ToolsKernel();  // NOLINT(performance-trivially-destructible): only in a test's stand-in

 private:
  std::optional<std::uint64_t> id_;
};

/// The GPUs that Kokkos can launch on, with the one that it was initialised on first. Before Kokkos 4.4, that
/// is the only one.
std::vector<int> usable_gpus();
/// With a queue of Glinda's own.
std::unique_ptr<Device> open_gpu(int ordinal);

/// Times one kernel at a time on a Kokkos::Cuda instance, without ever waiting for it.
class GpuTimer {
 public:
  GpuTimer() = default;
  GpuTimer(const GpuTimer&) = delete;
  GpuTimer& operator=(const GpuTimer&) = delete;
  virtual ~GpuTimer() = default;

  virtual void start(const void* gpu) = 0;
  virtual void stop(const void* gpu) = 0;
  /// The time from start() to stop(), once the GPU has got that far.
  virtual std::optional<double> poll() = 0;
};

std::unique_ptr<GpuTimer> make_gpu_timer();

/// True while the instance's stream is being captured into a graph, where nothing can be timed.
bool is_capturing(const void* gpu);

}  // namespace glinda::detail
