#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

#include "glinda/runtime/device.hpp"

namespace glinda::detail {

/// Allocates and copies for a pool on one accelerator, from any thread, beside the queues that run kernels.
class Courier {
 public:
  explicit Courier(const Device& device)
      : queue_(device.open_queue()), seconds_per_byte_(device.traits().prior.seconds_per_byte) {}

  /// Null if there is no room.
  Buffer allocate(Memory memory, std::size_t bytes);
  /// Keeps the buffer for another block of that size, since a GPU is slow to allocate and to free.
  void recycle(Memory memory, std::size_t bytes, Buffer buffer);

  void copy(std::byte* to, const std::byte* from, std::size_t bytes);
  double copy_seconds(std::size_t bytes) const;

 private:
  std::unique_ptr<Device> queue_;
  std::atomic<double> seconds_per_byte_;
  std::mutex mutex_;
  std::multimap<std::pair<Memory, std::size_t>, Buffer> spare_;
  std::size_t spare_bytes_ = 0;
};

}  // namespace glinda::detail
