#include "glinda/runtime/pool/courier.hpp"

#include <cmath>

#include "glinda/runtime/clock.hpp"

namespace glinda::detail {

Buffer Courier::allocate(Memory memory, std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  if (const auto found = spare_.find({memory, bytes}); found != spare_.end()) {
    spare_bytes_ -= bytes;
    return std::move(spare_.extract(found).mapped());
  }
  if (Buffer buffer = queue_->allocate(memory, bytes)) return buffer;
  spare_.clear();
  spare_bytes_ = 0;
  return queue_->allocate(memory, bytes);
}

void Courier::recycle(Memory memory, std::size_t bytes, Buffer buffer) {
  constexpr std::size_t max_spares = 4096;
  const std::lock_guard lock(mutex_);
  if (spare_.size() >= max_spares || spare_bytes_ + bytes > queue_->traits().memory_bytes / 16) return;
  spare_bytes_ += bytes;
  spare_.emplace(std::pair(memory, bytes), std::move(buffer));
}

void Courier::copy(std::byte* to, const std::byte* from, std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  const double start = now();
  queue_->copy(to, from, bytes);
  queue_->wait();
  // A shorter copy would time the launch.
  if (bytes >= std::size_t{1} << 18U)
    seconds_per_byte_ =
        std::lerp(seconds_per_byte_.load(), (now() - start) / static_cast<double>(bytes), 0.25);
}

double Courier::copy_seconds(std::size_t bytes) const {
  return queue_->traits().prior.launch_seconds + static_cast<double>(bytes) * seconds_per_byte_;
}

}  // namespace glinda::detail
