#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "glinda/detail/declaration.hpp"
#include "glinda/runtime/device.hpp"
#include "glinda/runtime/serial_queue.hpp"

namespace glinda::detail {

/// One buffer that each call carves up afresh. It only grows, so a steady call allocates nothing.
class Arena {
 public:
  Arena(Device& device, Memory memory) : device_(device), memory_(memory) {}

  /// Starts a layout. If fits() is then false, call grow() and lay out again: the addresses were null.
  void restart() { used_ = 0; }
  /// Room for `bytes`, aligned as `original` is.
  std::byte* take(std::size_t bytes, const std::byte* original = nullptr);
  bool fits() const { return used_ <= capacity_; }
  /// False if there is no room.
  bool grow();

 private:
  Device& device_;
  Memory memory_;
  Buffer buffer_;
  std::size_t capacity_ = 0;
  std::size_t used_ = 0;
};

/// Copies of unchanging() Views, kept until the user drops the View.
class Residents {
 public:
  struct Copy {
    std::byte* data = nullptr;
    /// False until the View's values have been copied in.
    bool filled = false;
  };

  Residents(Device& device, Memory memory) : device_(device), memory_(memory) {}

  /// Null if there is no room.
  Copy* find_or_add(const Declaration& declaration);
  bool empty() const { return entries_.empty(); }
  /// Takes all at once, because each holds references to the Views.
  static void drop_unused(std::span<Residents* const> all);

 private:
  struct Entry {
    const std::byte* original;
    std::size_t bytes;
    std::shared_ptr<const void> view;
    const ViewOperations* operations;
    Buffer buffer;
    Copy copy;
  };

  Device& device_;
  Memory memory_;
  std::vector<std::unique_ptr<Entry>> entries_;
};

/// Calls `lay_out` until all that it takes from the arenas fits. False if it fails, or one cannot grow.
bool lay_out_in(std::initializer_list<Arena*> arenas, FunctionRef<bool()> lay_out);

/// Finds `address` for a copy of the declared data: a `resident` one if that is unchanging(), and else in the
/// arena. False if there is no room for a resident one.
bool place_copy(const Declaration& declaration, Arena& arena, Residents& residents, std::byte*& address,
                Residents::Copy*& resident);

/// A device with the memory and the thread that Glinda keeps for it.
struct Accelerator {
  explicit Accelerator(std::unique_ptr<Device> opened) : device(std::move(opened)) {}

  /// Waits for the feeder and the device, whatever faults they report.
  void drain() noexcept;
  void drain_device() const noexcept;

  std::unique_ptr<Device> device;
  /// Copies of host data, and the pinned memory that they pass through.
  Arena copies{*device, Memory::device};
  Arena staging{*device, Memory::pinned};
  Residents resident_copies{*device, Memory::device};
  /// The host's copies of data that lives on this device.
  Arena fetched{*device, Memory::pinned};
  Residents resident_fetched{*device, Memory::pinned};
  /// Drives the device while the calling thread has other work.
  SerialQueue feeder;
};

}  // namespace glinda::detail
