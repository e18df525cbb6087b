#pragma once

#include <optional>
#include <span>
#include <vector>

#include "glinda/detail/offload.hpp"
#include "glinda/runtime/device_memory.hpp"
#include "glinda/runtime/regions.hpp"
#include "partitioner/machine.hpp"
#include "partitioner/variant.hpp"

namespace glinda::detail {

/// Moves the declared data of one anywhere() call. Each region of memory has a host side and a device side,
/// one of which is normally the user's own View. The steps, in order:
///
///     declare, place, fetch                                 before either side runs
///     upload, {upload_rows, kernel, download_rows}, download   on the accelerator, while the host runs
///     merge                                                 after both
///
/// A wrong declaration is thrown as std::invalid_argument. The buffers are kept from call to call.
class CallData {
 public:
  /// Memory for the executor's own use in kernels, with a pinned twin.
  struct Scratch {
    std::byte* device = nullptr;
    std::byte* pinned = nullptr;
  };

  /// `gpu` owns the memory that the host cannot reach. It and `accelerator` may be the same, or null.
  void declare(const Loop& loop, Accelerator* gpu, Accelerator* accelerator);

  Traffic traffic() const;
  bool moves_by_row() const;
  /// False if the host must know its rows before it starts, so that no work can change sides.
  bool allows_stealing() const;
  bool lives_on_accelerator() const;

  /// Finds room for every copy, and points the loop's handles at them. False if there is none.
  bool place(Mode mode, std::size_t scratch_bytes);
  Scratch scratch() const { return scratch_; }
  /// Where the emulated device says which element it is running; null on a GPU.
  std::int64_t* running_element() {
    return accelerator_->device->is_emulated() ? &running_element_ : nullptr;
  }

  /// `host_positions` matter only if stealing is not allowed.
  void fetch(std::span<const Range> host_positions);
  void upload();
  void upload_rows(std::span<const Range> positions);
  void download_rows(std::span<const Range> positions);
  void download();
  void merge(std::span<const Range> host_positions);

  /// The bytes queued for the accelerator or from it since place().
  std::size_t moved_bytes() const { return moved_bytes_; }

 private:
  struct Region : Declaration {
    std::byte* host = nullptr;
    std::byte* device = nullptr;
    /// Pinned: the values on their way to the accelerator, and those on their way back.
    std::byte* before = nullptr;
    std::byte* after = nullptr;
    Residents::Copy* resident_on_host = nullptr;
    Residents::Copy* resident_on_device = nullptr;
    RowCheck check;
  };

  class SideBinder;

  bool is_on_accelerator(const Region& region) const {
    return !region.host_accessible && gpu_ == accelerator_;
  }
  /// The accelerator works on the user's own View.
  bool in_place(const Region& region) const { return uses_device(mode_) && is_on_accelerator(region); }
  bool has_host_copy(const Region& region) const;
  bool has_device_copy(const Region& region) const { return uses_device(mode_) && !in_place(region); }
  /// All of the region comes back from the accelerator.
  bool returns_whole(const Region& region) const;
  /// Both sides may write any cell, so their changes are found by comparison with a snapshot.
  bool is_compared(const Region& region) const;

  bool lay_out(Region& region);
  void send(Region& region, std::size_t offset, std::size_t bytes);
  void for_rows(const Region& region, std::span<const Range> positions,
                FunctionRef<void(std::size_t offset, std::size_t bytes)> piece) const;
  void copy_with_home(const Region& region, std::span<const Range> host_positions, bool to_host) const;

  Offload* offload_ = nullptr;
  Accelerator* gpu_ = nullptr;
  Accelerator* accelerator_ = nullptr;
  Collector collector_;
  std::vector<Region> regions_;
  Mode mode_ = Mode::balanced;
  Scratch scratch_;
  std::int64_t running_element_ = 0;
  std::size_t moved_bytes_ = 0;
};

}  // namespace glinda::detail
