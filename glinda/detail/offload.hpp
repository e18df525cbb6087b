#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "glinda/detail/declaration.hpp"
#include "glinda/detail/loop.hpp"

namespace glinda::detail {

/// Items from `first_item` on, up to the next piece's, are the positions from `first_position` on.
struct Piece {
  std::int64_t first_item = 0;
  std::int64_t first_position = 0;
};

/// What one kernel on an accelerator is to do. All pointers are to that device's memory.
struct DeviceWork {
  std::int64_t items = 0;
  /// Threads that the device can keep resident, for kernels whose threads take many items each.
  std::int64_t resident_threads = 0;
  /// The only piece, unless `pieces` is set.
  Piece piece;
  const Piece* pieces = nullptr;
  int piece_count = 0;
  const std::uint16_t* order = nullptr;
  std::int64_t window = 0;
  /// Starts at 0.
  unsigned long long* items_refilled = nullptr;
  /// Room for one partial result of a reduction for each resident thread.
  std::byte* partials = nullptr;
  /// Set on the emulated device, for RowCheck.
  std::int64_t* running_element = nullptr;
};

/// A reduction's kernels leave at most this many partial results for the host to join.
inline constexpr std::int64_t max_device_partials = 256;

struct DeviceLaunch {
  const std::string& name;
  Form form;
  DeviceWork work;
  /// The Kokkos::Cuda instance to launch on. If null, the kernel goes to `emulate`.
  const void* gpu = nullptr;
  FunctionRef<void(std::function<void()>)> emulate;
};

/// What the runtime needs of an anywhere() loop besides its host side.
class Offload {
 public:
  /// Waits for what is already queued on the policy's instance.
  virtual void wait_for_earlier_work() const = 0;
  /// Shows every handle of the body, or of the cost hint, to `binder`.
  virtual void declare_body(Binder& binder) const = 0;
  virtual void declare_hint(Binder& binder) const = 0;
  /// Makes the copy of the body that the host will run.
  virtual void bind_host(Binder& binder) = 0;
  /// Queues the kernels for one batch, with the handles aimed by `binder`, and returns without waiting.
  virtual void launch(const DeviceLaunch& launch, Binder& binder) const = 0;
  /// Joins a batch's partial results, now in host memory, to the reduction's.
  virtual void absorb(const std::byte* partials, std::int64_t count) const = 0;

  std::span<const Form> forms;
  /// The index of position 0, and so its row.
  std::int64_t first_index = 0;
  /// Positions past these stand for no element.
  std::int64_t elements = 0;
  /// How much of DeviceWork::partials each resident thread needs, and whether absorb() wants the results.
  std::size_t partial_bytes = 0;
  bool absorbs = false;

 protected:
  ~Offload() = default;
};

}  // namespace glinda::detail
