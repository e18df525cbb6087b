#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "glinda/detail/declaration.hpp"
#include "glinda/runtime/device.hpp"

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
  void drop_unused();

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

/// A device with the memory that Glinda keeps for it.
struct Accelerator {
  explicit Accelerator(std::unique_ptr<Device> opened) : device(std::move(opened)) {}

  std::unique_ptr<Device> device;
  /// Copies of host data, and the pinned memory that they pass through.
  Arena copies{*device, Memory::device};
  Arena staging{*device, Memory::pinned};
  Residents resident_copies{*device, Memory::device};
  /// The host's copies of data that lives on this device.
  Arena fetched{*device, Memory::pinned};
  Residents resident_fetched{*device, Memory::pinned};
};

}  // namespace glinda::detail
