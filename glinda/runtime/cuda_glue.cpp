#include "glinda/detail/kokkos_compat.hpp"

#ifdef KOKKOS_ENABLE_CUDA

#include <cuda_runtime.h>

#include <stdexcept>

#include "glinda/runtime/clock.hpp"
#include "glinda/runtime/kokkos_glue.hpp"

namespace glinda::detail {
namespace {

const Kokkos::Cuda& instance_at(const void* gpu) { return *static_cast<const Kokkos::Cuda*>(gpu); }

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Clears the error, or Kokkos's next launch would report it again.
  const std::string cause = std::string(cudaGetErrorName(status)) + ": " + cudaGetErrorString(status);
  // A fault inside a kernel leaves the context unusable, and every later call fails the same way.
  if (cudaDeviceSynchronize() != cudaSuccess) throw DeviceLost(cause);
  throw std::runtime_error(cause);
}

/// "Not ready" is no fault, and must not be left for the next cudaGetLastError() to find.
cudaError_t query(cudaEvent_t event) {
  const cudaError_t status = cudaEventQuery(event);
  if (status == cudaErrorNotReady && cudaPeekAtLastError() == cudaErrorNotReady) cudaGetLastError();
  return status;
}

/// The current device belongs to the calling thread. That may be the user's, whose own CUDA calls must not
/// end up on another GPU.
class Selection {
 public:
  explicit Selection(int ordinal) {
    cudaGetDevice(&before_);
    cudaSetDevice(ordinal);
  }
  Selection(const Selection&) = delete;
  Selection& operator=(const Selection&) = delete;
  ~Selection() { cudaSetDevice(before_); }

 private:
  int before_ = 0;
};

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(int ordinal) : ordinal_(ordinal) {
    const Selection selection(ordinal_);
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, ordinal_));
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
    check(cudaEventCreateWithFlags(&drained_, cudaEventBlockingSync | cudaEventDisableTiming));
    instance_.emplace(stream_);
    traits_ = {.name = "cuda:" + std::to_string(ordinal_),
               .model = properties.name,
               .resident_threads =
                   std::int64_t{properties.multiProcessorCount} * properties.maxThreadsPerMultiProcessor,
               .memory_bytes = properties.totalGlobalMem,
               .prior = {.launch_seconds = 10e-6,
                         .throughput = static_cast<double>(properties.multiProcessorCount),
                         .latency = 20,
                         .seconds_per_byte = 1e-10},
               .gpu = &*instance_};
  }

  ~CudaDevice() override {
    const Selection selection(ordinal_);
    instance_.reset();
    cudaEventDestroy(drained_);
    cudaStreamDestroy(stream_);
  }

  Buffer allocate(Memory memory, std::size_t bytes) override {
    const Selection selection(ordinal_);
    void* data = nullptr;
    const cudaError_t status =
        memory == Memory::device ? cudaMalloc(&data, bytes) : cudaMallocHost(&data, bytes);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      return {};
    }
    check(status);
    return {static_cast<std::byte*>(data), [memory](std::byte* allocation) {
              if (memory == Memory::device) {
                cudaFree(allocation);
              } else {
                cudaFreeHost(allocation);
              }
            }};
  }

  void copy(std::byte* to, const std::byte* from, std::size_t bytes) override {
    const Selection selection(ordinal_);
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_));
  }

  void fill(std::byte* to, std::byte value, std::size_t bytes) override {
    const Selection selection(ordinal_);
    check(cudaMemsetAsync(to, static_cast<int>(value), bytes, stream_));
  }

  void emulate(std::function<void()> /*kernel*/) override {
    throw std::logic_error("a GPU cannot run host code");
  }

  /// Polls at first, because waking takes longer than a short kernel; then sleeps, to free the core.
  void wait() override {
    const Selection selection(ordinal_);
    check(cudaGetLastError());
    check(cudaEventRecord(drained_, stream_));
    const double deadline = now() + 200e-6;
    cudaError_t status = cudaErrorNotReady;
    while (status == cudaErrorNotReady && now() < deadline) status = query(drained_);
    check(status == cudaErrorNotReady ? cudaEventSynchronize(drained_) : status);
  }

  std::unique_ptr<Device> open_queue() const override { return open_gpu(ordinal_); }

 private:
  int ordinal_;
  cudaStream_t stream_ = nullptr;
  cudaEvent_t drained_ = nullptr;
  std::optional<Kokkos::Cuda> instance_;
};

/// A timing that fails is dropped: a fault in the user's kernel is for Kokkos to report, at the next fence.
class EventTimer final : public GpuTimer {
 public:
  ~EventTimer() override { release(); }

  void start(const void* gpu) override {
    const Kokkos::Cuda& instance = instance_at(gpu);
    // An event belongs to the device that was current when it was made.
    if (instance.cuda_device() != ordinal_) {
      release();
      ordinal_ = instance.cuda_device();
      check(cudaSetDevice(ordinal_));
      check(cudaEventCreate(&start_));
      check(cudaEventCreate(&stop_));
    }
    cudaEventRecord(start_, instance.cuda_stream());
  }

  void stop(const void* gpu) override { cudaEventRecord(stop_, instance_at(gpu).cuda_stream()); }

  std::optional<double> poll() override {
    float milliseconds = 0;
    if (query(stop_) != cudaSuccess || cudaEventElapsedTime(&milliseconds, start_, stop_) != cudaSuccess) {
      return std::nullopt;
    }
    return 1e-3 * milliseconds;
  }

 private:
  void release() {
    if (ordinal_ < 0) return;
    cudaEventDestroy(start_);
    cudaEventDestroy(stop_);
  }

  int ordinal_ = -1;
  cudaEvent_t start_ = nullptr;
  cudaEvent_t stop_ = nullptr;
};

}  // namespace

std::vector<int> usable_gpus() {
  std::vector<int> ordinals{Kokkos::Cuda().cuda_device()};
  int count = 0;
  if (has_instances_on_other_gpus) check(cudaGetDeviceCount(&count));
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    if (ordinal != ordinals.front()) ordinals.push_back(ordinal);
  }
  return ordinals;
}

std::unique_ptr<Device> open_gpu(int ordinal) { return std::make_unique<CudaDevice>(ordinal); }

std::unique_ptr<GpuTimer> make_gpu_timer() { return std::make_unique<EventTimer>(); }

bool is_capturing(const void* gpu) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  return cudaStreamIsCapturing(instance_at(gpu).cuda_stream(), &status) != cudaSuccess ||
         status != cudaStreamCaptureStatusNone;
}

}  // namespace glinda::detail

#endif
