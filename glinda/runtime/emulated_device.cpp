#include <atomic>
#include <chrono>
#include <cstring>
#include <new>
#include <random>

#include "glinda/runtime/clock.hpp"
#include "glinda/runtime/device.hpp"
#include "glinda/runtime/serial_queue.hpp"

namespace glinda::detail {
namespace {

/// What fresh memory holds: NaN as a float, -1 as an integer.
constexpr int fresh_byte = 0xFF;

class EmulatedDevice final : public Device {
 public:
  EmulatedDevice(const EmulationOptions& options, std::shared_ptr<std::atomic<std::size_t>> used_bytes)
      : options_(options), used_bytes_(std::move(used_bytes)), pause_(0, options.delay_seconds) {
    traits_ = {
        .name = options.name,
        .model = "emulated",
        // Enough for a reduction to need its second kernel.
        .resident_threads = 512,
        .memory_bytes = options.memory_bytes,
        .prior = {.launch_seconds = 20e-6, .throughput = 1, .latency = 0.1, .seconds_per_byte = 2e-10}};
  }

  Buffer allocate(Memory memory, std::size_t bytes) override {
    static constexpr std::align_val_t as_on_a_gpu{256};
    const std::size_t counted = memory == Memory::device ? bytes : 0;
    if (counted > traits_.memory_bytes - *used_bytes_) return {};
    auto* data = static_cast<std::byte*>(::operator new(bytes, as_on_a_gpu, std::nothrow));
    if (data == nullptr) return {};
    *used_bytes_ += counted;
    std::memset(data, fresh_byte, bytes);
    return {data, [used_bytes = used_bytes_, counted](std::byte* allocation) {
              *used_bytes -= counted;
              ::operator delete(allocation, as_on_a_gpu);
            }};
  }

  void copy(std::byte* to, const std::byte* from, std::size_t bytes) override {
    enqueue([=] { std::memcpy(to, from, bytes); });
  }

  void fill(std::byte* to, std::byte value, std::size_t bytes) override {
    enqueue([=] { std::memset(to, static_cast<int>(value), bytes); });
  }

  void emulate(std::function<void()> kernel) override {
    enqueue([this, kernel = std::move(kernel)] {
      const double start = now();
      kernel();
      sleep((options_.slowdown - 1) * (now() - start));
    });
  }

  void wait() override { queue_.wait(); }

  std::unique_ptr<Device> open_queue() const override {
    return std::make_unique<EmulatedDevice>(options_, used_bytes_);
  }

 private:
  static void sleep(double seconds) { std::this_thread::sleep_for(std::chrono::duration<double>(seconds)); }

  void enqueue(std::function<void()> operation) {
    if (pause_.max() > 0) queue_.post([this] { sleep(pause_(random_)); });
    queue_.post(std::move(operation));
  }

  EmulationOptions options_;
  std::shared_ptr<std::atomic<std::size_t>> used_bytes_;
  std::minstd_rand random_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failing test should fail again
  std::uniform_real_distribution<double> pause_;
  SerialQueue queue_;
};

}  // namespace

std::unique_ptr<Device> make_emulated_device(const EmulationOptions& options) {
  return std::make_unique<EmulatedDevice>(options, std::make_shared<std::atomic<std::size_t>>());
}

}  // namespace glinda::detail
