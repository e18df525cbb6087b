#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "profiler/device_profile.hpp"

namespace glinda::detail {

enum class Memory { device, pinned };

using Buffer = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

/// A fault after which the process cannot use the device again.
class DeviceLost : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An accelerator with its own memory and one asynchronous, in-order queue. Faults are thrown.
class Device {
 public:
  struct Traits {
    /// As in GLINDA_DEVICES.
    std::string name;
    /// The product, such as "NVIDIA H100".
    std::string model;
    std::int64_t resident_threads = 0;
    std::size_t memory_bytes = 0;
    /// A guess, until a loop has run on the device.
    DeviceProfile prior;
    /// The Kokkos::Cuda instance; null for the emulated device.
    const void* gpu = nullptr;
  };

  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  const Traits& traits() const { return traits_; }
  bool is_emulated() const { return traits_.gpu == nullptr; }

  /// Null if there is no room.
  virtual Buffer allocate(Memory memory, std::size_t bytes) = 0;

  /// These three only queue their work, unless they are given host memory that is not pinned.
  virtual void copy(std::byte* to, const std::byte* from, std::size_t bytes) = 0;
  virtual void fill(std::byte* to, std::byte value, std::size_t bytes) = 0;
  virtual void emulate(std::function<void()> kernel) = 0;

  virtual void wait() = 0;

  /// Another queue on this device. Either may use the other's memory, and outlive it.
  virtual std::unique_ptr<Device> open_queue() const = 0;

 protected:
  Traits traits_;
};

struct EmulationOptions {
  std::size_t memory_bytes = std::size_t{8} << 30U;
  /// The longest random pause before each queued operation, which brings ordering faults to light.
  double delay_seconds = 0;
  /// Each kernel takes this many times as long, and sleeps for the difference.
  double slowdown = 1;
  std::string name = "emulated";
};

/// A device that runs on one more host thread. It checks data movement; its speed says nothing of a GPU's.
std::unique_ptr<Device> make_emulated_device(const EmulationOptions& options);

}  // namespace glinda::detail
